// Package checkfile reads check files as people write and save them, and names each mistake by its line.
package checkfile

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v4"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/internal/check"
	"sightline/internal/page/drive"
	"sightline/snapshot"
)

// Check is one check of a file, at one size, ready to run.
type Check struct {
	Name, File string
	Line       int
	Steps      []Step
	// Input holds the fields of its request. Paths have been replaced by what they name.
	Input   map[string]any
	Secrets []string
	// Login, when set, is the check whose cookies and local storage this one starts with.
	Login *Check

	// size is set for one of several viewports.
	size string
	// login is the path of Login's file.
	login string
	at    map[string]int
}

// Step is a step as reports show it.
type Step struct {
	Line    int
	Summary string
	// Baseline is the name of a screenshot's picture.
	Baseline string
	Targets  []string
}

// BaselinePath is where one of the check's pictures is kept.
func (c *Check) BaselinePath(name string) string {
	if c.size != "" {
		name += "-" + c.size
	}
	return filepath.Join(filepath.Dir(c.File), "baselines", stem(c.File), name+".png")
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// checks reads one check, and gives it once for each of its viewports.
func (r *reader) checks(n *yaml.Node, defaultName string) (all []*Check, referred []string) {
	if r.follow(n, 0).Kind != yaml.MappingNode {
		r.fail(n, "a check is a map with a url and steps")
		return nil, nil
	}
	input, _ := r.value(n, fileSchema(), nil).(map[string]any)
	if len(r.mistakes) > 0 {
		return nil, nil
	}
	c := &Check{File: r.path, Line: n.Line, Input: input, at: r.at}
	referred = r.localize(c)
	sizes := r.sizes(input)
	typed, err := decode(input)
	if len(r.mistakes) > 0 {
		return nil, referred
	} else if err != nil {
		r.mistakes = append(r.mistakes, c.Blame(err))
		return nil, referred
	}
	r.describe(c, typed, defaultName)
	if len(sizes) == 0 {
		return []*Check{c}, referred
	}
	for _, size := range sizes {
		sized := *c
		sized.size, sized.Input = fmt.Sprintf("%dx%d", size.Width, size.Height), maps.Clone(input)
		sized.Name, sized.Input["viewport"] = c.Name+" ["+sized.size+"]", sized.size
		all = append(all, &sized)
	}
	return all, referred
}

func decode(input map[string]any) (typed check.Check, err error) {
	encoded, err := json.Marshal(input, json.Deterministic(true))
	if err != nil {
		return typed, err
	} else if err := schema.Decode(encoded, &typed); err != nil {
		return typed, err
	}
	return typed, typed.Validate()
}

// sizes takes the viewports out of a check's input.
func (r *reader) sizes(input map[string]any) (sizes []browser.Size) {
	written, given := input["viewports"].([]any)
	at := &yaml.Node{Line: cmp.Or(r.at["viewports"], r.at[""])}
	delete(input, "viewports")
	if given && (input["viewport"] != nil || len(written) == 0) {
		r.fail(at, "give either viewport, or viewports with at least one size")
	} else if !given && input["viewport"] == nil && input["device"] == nil {
		for _, size := range r.Viewports {
			written = append(written, size)
		}
	}
	for i, one := range written {
		var viewport drive.Viewport
		encoded, _ := json.Marshal(one)
		if err := viewport.UnmarshalJSON(encoded); err != nil {
			r.fail(&yaml.Node{Line: cmp.Or(r.at["viewports."+strconv.Itoa(i)], at.Line)}, "a viewport %v%s", err, hint("viewport", one))
		} else if size := cmp.Or(viewport.Size, browser.DefaultViewport); !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

var secretHeader = regexp.MustCompile(`(?i)auth|token|key|secret|cookie|session`)

func (r *reader) describe(c *Check, typed check.Check, defaultName string) {
	for name, value := range typed.Headers {
		if secretHeader.MatchString(name) {
			r.keepSecret(value[strings.LastIndex(value, " ")+1:])
		}
	}
	hide, looked := scrub.Hider(r.secrets), false
	c.Name, c.Secrets = scrub.Line(hide(cmp.Or(typed.Name, defaultName)), 200), r.secrets
	for i, step := range typed.Steps {
		s := Step{Line: r.at["steps."+strconv.Itoa(i)], Summary: scrub.Line(hide(summary(step)), 160)}
		s.Targets = slices.Concat([]string{step.Target, step.Within}, step.Mask, step.Hide, step.Expect)
		if step.To != nil {
			s.Targets = append(s.Targets, step.To.Target)
		}
		s.Targets = slices.DeleteFunc(s.Targets, func(target string) bool { return target == "" })
		if step.Action == "screenshot" {
			s.Baseline = step.Baseline()
		}
		c.Steps, looked = append(c.Steps, s), looked || step.Action == "snapshot"
		if target, _ := snapshot.ParseTarget(step.Target, ""); target.IsRef() && !looked {
			r.fail(&yaml.Node{Line: s.Line}, `%s is a ref, which holds only in the session that gave it; name the element as in button "Save", or let "sightline record" write the steps`, target)
		}
	}
}

// summary leaves out what a step types, which may be a password.
func summary(s check.Step) string {
	words := []string{s.Action, s.Name, s.Key, s.Target}
	if s.Within != "" {
		words = append(words, "within", s.Within)
	}
	for _, text := range []*string{s.Text, s.Title} {
		if text != nil && !s.Kind().EntersText {
			words = append(words, scrub.Quote(*text))
		}
	}
	if s.Gone {
		words = append(words, "gone")
	}
	return strings.Join(append(words, scrub.URL(s.URL), s.History), " ")
}

var (
	word = regexp.MustCompile(`[a-z_]+`)
	// Only the common ones, for a hint. Others are valid too.
	commonWords = map[string][]string{
		"viewport": {"phone", "tablet", "laptop", "desktop"},
		"key":      strings.Fields("Enter Tab Escape Backspace Delete Space Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight"),
	}
)

func hint(field string, value any) string {
	text, _ := value.(string)
	if best, likely := nearest(text, commonWords[field]); likely {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}

// Blame places an error on the line of the field that it names, or else of its step.
func (c *Check) Blame(err error) Mistake {
	failure := fault.From(err)
	prefix, fields, line := "", c.Input, c.Line
	if steps, _ := c.Input["steps"].([]any); failure.Step != nil && *failure.Step < len(steps) {
		prefix = "steps." + strconv.Itoa(*failure.Step)
		fields, _ = steps[*failure.Step].(map[string]any)
		prefix, line = prefix+".", c.at[prefix]
	}
	message := strings.TrimPrefix(failure.Message, prefix)
	for _, name := range word.FindAllString(message, -1) {
		name = strings.Replace(name, "address", "url", 1)
		if c.at[prefix+name] > 0 {
			return Mistake{c.File, c.at[prefix+name], message + hint(name, fields[name])}
		}
	}
	return Mistake{c.File, line, message}
}
