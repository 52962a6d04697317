package checkfile

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"sightline/internal/check"
)

// variable matches ${NAME} and ${NAME:-default}, and with a second $ before it, the same to be left as it is.
var variable = regexp.MustCompile(`\$?\$\{([A-Za-z_]\w*)(:-[^}\n]*)?\}`)

// JavaScript writes its own variables the same way, so in these fields only names in capitals count.
var codeFields = []string{"expression", "body", "html"}

// What fills these is a setting, which a page may well show for other reasons.
var settingFields = strings.Fields(`
	viewport viewports device devices color_scheme color_schemes tags skip file har locale timezone
	storage_state files file_path project_root timeout_ms count width height`)

// The variables that a run fills in: one differs for every attempt at a check, and the other is the same for all.
const (
	Unique = "UNIQUE"
	RunID  = "RUN_ID"
)

// scope is what a check says of its variables.
type scope struct {
	public, saved []string
	// fresh lists those of Unique and RunID that it uses.
	fresh []string
}

// input reads a check's fields.
// It may take a second reading, since a variable can be used above the line that saves it or makes it public.
func (r *reader) input(n *yaml.Node) map[string]any {
	unfoldedBefore := r.unfolded
	input := r.readAfresh(n, scope{})

	known := scope{public: texts(input["public"])}
	for _, step := range stepsOf(input) {
		saves, _ := step.fields["save"].(map[string]any)
		known.saved = slices.AppendSeq(known.saved, maps.Keys(saves))
	}
	if known.public == nil && known.saved == nil {
		return input
	}

	r.unfolded = unfoldedBefore
	input = r.readAfresh(n, known)
	r.refuseEarlySavedValues(input)
	return input
}

func (r *reader) readAfresh(n *yaml.Node, known scope) map[string]any {
	*r = reader{
		source:    r.source,
		loader:    r.loader,
		scope:     known,
		including: including{chain: []string{r.path}, shared: map[string]sharedSteps{}},
		places:    places{},
	}
	input, _ := r.value(n, fileSchema(), nil).(map[string]any)
	return input
}

func (r *reader) refuseEarlySavedValues(input map[string]any) {
	for field, value := range input {
		isFilledLate := slices.Contains(phases, field) || field == "url" || field == "html"
		if !isFilledLate && holdsAnyOf(fmt.Sprint(value), r.saved) {
			r.failAt(
				field,
				"%s is fixed before the set-up runs, so it cannot hold a saved value; only url, html and steps can",
				field,
			)
		}
	}
}

func holdsAnyOf(text string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, check.Placeholder(name)) })
}

// holdsLateValue reports a text that is whole only once the check runs.
func (r *reader) holdsLateValue(text string) bool {
	return holdsAnyOf(text, r.saved) || holdsAnyOf(text, r.fresh)
}

// asWritten names the late values in a text as its file does.
func (r *reader) asWritten(text string) string {
	for _, name := range slices.Concat(r.saved, r.fresh) {
		text = strings.ReplaceAll(text, check.Placeholder(name), "${"+name+"}")
	}
	return text
}

// use is one mention of a variable.
type use struct {
	field, name string
	fallback    string
	hasFallback bool
}

// expand fills in the variables of a field's text, and notes their values as secrets.
func (r *reader) expand(field, text string) (string, error) {
	var firstErr error
	expanded := variable.ReplaceAllStringFunc(showBraces.Replace(text), func(written string) string {
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		}
		parts := variable.FindStringSubmatch(written)
		u := use{field: field, name: parts[1]}
		u.fallback, u.hasFallback = strings.CutPrefix(parts[2], ":-")
		if slices.Contains(codeFields, field) && u.name != strings.ToUpper(u.name) {
			return written
		}

		value, err := r.valueOf(u)
		firstErr = cmp.Or(firstErr, err)
		return value
	})
	return expanded, firstErr
}

func (r *reader) valueOf(u use) (string, error) {
	if given, ok := r.with[u.name].(string); ok {
		return cmp.Or(given, u.fallback), nil
	}
	if slices.Contains(r.saved, u.name) {
		return check.Placeholder(u.name), nil
	}

	value, isSet, unread := r.lookup(u.name, u.hasFallback)
	switch {
	case value == "" && u.hasFallback:
		return u.fallback, nil
	case isSet:
		if r.isSecret(u, value) {
			r.keepSecret(value)
		}
		return value, nil
	case u.name == Unique || u.name == RunID:
		r.fresh = append(r.fresh, u.name)
		return check.Placeholder(u.name), nil
	case unread != nil:
		return "", unread
	}
	return "", fmt.Errorf(
		"the variable %s is not set; set it, put it in .env, give a default as ${%[1]s:-value}, "+
			"or write $${%[1]s} for those very characters",
		u.name,
	)
}

func (r *reader) isSecret(u use, value string) bool {
	if slices.Contains(r.public, u.name) || slices.Contains(settingFields, u.field) {
		return false
	}
	return u.field != "url" || !isPlainAddress(value)
}

var hostOrPort = regexp.MustCompile(`^(?:localhost|[\d.]{7,15})?:?\d{0,5}$`)

// isPlainAddress reports a site's address with nothing in it that could be a key. A report is of little use without it.
func isPlainAddress(value string) bool {
	const shortestKey = 16
	if hostOrPort.MatchString(value) {
		return true
	}
	address, err := url.Parse(value)
	if err != nil || address.Host == "" || address.User != nil {
		return false
	}
	return address.RawQuery == "" && address.Fragment == "" && len(address.Path) < shortestKey
}
