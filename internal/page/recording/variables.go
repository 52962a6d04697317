package recording

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
)

// variables gives each secret of a recording a name, so that the file can be committed.
type variables struct {
	// session has the secrets that may turn up in any text.
	session *scrub.Secrets
	names   []string
	values  []string
	named   scrub.Secrets
}

var notInName = regexp.MustCompile(`[^A-Z0-9]+`)

// mark stands for a variable until the ${…} that a text holds by chance have been escaped.
// It is a code point that is no character, and then one for private use.
func mark(index int) string { return "\ufdd0" + string(rune(0xF0000+index)) }

// markOf returns the mark of a value's variable. A label suggests its name.
func (v *variables) markOf(label, value string) string {
	if index := slices.Index(v.values, value); index >= 0 {
		return mark(index)
	}
	v.names = append(v.names, v.unusedName(label))
	v.values = append(v.values, value)
	v.named.Declare(value)
	return mark(len(v.values) - 1)
}

func (v *variables) unusedName(label string) string {
	const longest = 30
	base := strings.Trim(notInName.ReplaceAllString(strings.ToUpper(label), "_"), "_0123456789")
	if base == "" || len(base) > longest {
		base = "SECRET"
	}
	name := base
	for n := 2; slices.Contains(v.names, name); n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	return name
}

// likeVariable matches what a check file would take for a variable.
var likeVariable = regexp.MustCompile(`\$\{[A-Za-z_]\w*(?::-[^}\n]*)?\}`)

// write gives the JSON of a check or a step as a file holds it.
// A secret may have gone into any text: an address, an expectation or a script.
func (v *variables) write(encoded []byte) ([]byte, error) {
	return scrub.RewriteJSON(encoded, nil, func(text scrub.JSONString) string {
		if text.IsName || text.Member == "action" {
			return text.Text
		}
		return v.writeText(text.Text)
	})
}

func (v *variables) writeText(text string) string {
	unlabelled := func(value string) string { return v.markOf("", value) }
	text = scrub.ReplaceCredentials(text, func(name, value string) string {
		if strings.Contains(value, "\ufdd0") {
			return value
		}
		return v.markOf(name, value)
	})
	text = v.named.Replace(text, unlabelled)
	text = v.session.Replace(text, unlabelled)

	text = likeVariable.ReplaceAllString(text, "$$$0")
	for index, name := range v.names {
		text = strings.ReplaceAll(text, mark(index), "${"+name+"}")
	}
	return text
}

// stepsOf gives the entries' steps, with marks in the place of what was typed into secret fields.
func (v *variables) stepsOf(entries []Entry) []Step {
	steps := plainSteps(entries)
	for i, entry := range entries {
		if typed := entry.Step.Text; entry.SecretField != "" && typed != nil && *typed != "" {
			steps[i].Text = new(v.markOf(entry.SecretField, *typed))
		}
	}
	return steps
}

func plainSteps(entries []Entry) []Step {
	steps := make([]Step, len(entries))
	for i, entry := range entries {
		steps[i] = entry.Step
	}
	return steps
}
