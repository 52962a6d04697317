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
var settingFields = []string{
	"viewport",
	"viewports",
	"device",
	"devices",
	"color_scheme",
	"color_schemes",
	"tags",
	"skip",
	"file",
	"har",
	"locale",
	"timezone",
	"storage_state",
	"files",
	"file_path",
	"project_root",
	"timeout_ms",
	"count",
	"width",
	"height",
}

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

// input reads a check's fields. It may take a second reading, since a variable can be used above the line that saves it or makes it public.
func (r *reader) input(n *yaml.Node) map[string]any {
	unfolded := r.unfolded
	read := func(known scope) map[string]any {
		*r = reader{source: r.source, loader: r.loader, scope: known, at: map[string]int{}, in: map[string]string{}}
		r.unfolded, r.chain = unfolded, []string{r.path}
		input, _ := r.value(n, fileSchema(), nil).(map[string]any)
		return input
	}
	input := read(scope{})
	known := scope{public: texts(input["public"])}
	for _, step := range stepsOf(input) {
		saves, _ := step.fields["save"].(map[string]any)
		known.saved = slices.AppendSeq(known.saved, maps.Keys(saves))
	}
	if known.public == nil && known.saved == nil {
		return input
	}
	input = read(known)
	for field, value := range input {
		isSaved := func(name string) bool { return strings.Contains(fmt.Sprint(value), check.Placeholder(name)) }
		if !slices.Contains(phases, field) && field != "url" && field != "html" &&
			slices.ContainsFunc(known.saved, isSaved) {
			r.failAt(
				field,
				"%s is fixed before the set-up runs, so it cannot hold a saved value; only url, html and steps can",
				field,
			)
		}
	}
	return input
}

// holdsLateValue reports a text that is whole only once the check runs.
func (r *reader) holdsLateValue(text string) bool {
	return slices.ContainsFunc(
		slices.Concat(r.saved, r.fresh),
		func(name string) bool { return strings.Contains(text, check.Placeholder(name)) },
	)
}

// asWritten names the late values in a text as its file does.
func (r *reader) asWritten(text string) string {
	for _, name := range slices.Concat(r.saved, r.fresh) {
		text = strings.ReplaceAll(text, check.Placeholder(name), "${"+name+"}")
	}
	return text
}

// expand fills in the variables of a field's text, and notes their values as secrets.
func (r *reader) expand(field, text string) (expanded string, err error) {
	expanded = variable.ReplaceAllStringFunc(showBraces.Replace(text), func(written string) string {
		parts := variable.FindStringSubmatch(written)
		name, fallback := parts[1], parts[2]
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		} else if slices.Contains(codeFields, field) && name != strings.ToUpper(name) {
			return written
		}
		if given, ok := r.with[name].(string); ok {
			return cmp.Or(given, strings.TrimPrefix(fallback, ":-"))
		} else if slices.Contains(r.saved, name) {
			return check.Placeholder(name)
		}
		value, set, unread := r.lookup(name, fallback != "")
		switch {
		case value == "" && fallback != "":
			return fallback[len(":-"):]
		case !set && (name == Unique || name == RunID):
			r.fresh = append(r.fresh, name)
			return check.Placeholder(name)
		case !set:
			err = cmp.Or(
				unread,
				fmt.Errorf(
					"the variable %s is not set; set it, put it in .env, give a default as ${%[1]s:-value}, or write $${%[1]s} for those very characters",
					name,
				),
			)
		}
		if !slices.Contains(r.public, name) && !slices.Contains(settingFields, field) && !isPlainAddress(field, value) {
			r.keepSecret(value)
		}
		return value
	})
	return expanded, err
}

func (r *reader) keepSecret(value string) {
	if value != "" && !slices.Contains(r.secrets, value) {
		r.secrets = append(r.secrets, value)
	}
}

var hostOrPort = regexp.MustCompile(`^(?:localhost|[\d.]{7,15})?:?\d{0,5}$`)

// isPlainAddress reports a site's address with nothing in it that could be a key. A report is of little use without it.
func isPlainAddress(field, value string) bool {
	address, err := url.Parse(value)
	return field == "url" &&
		(hostOrPort.MatchString(value) || err == nil && address.Host != "" && address.User == nil && address.RawQuery+address.Fragment == "" && len(address.Path) < 16)
}
