package snapshot

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

// Target is a way to name an element: by ref, by role and name, by text, or by CSS selector.
type Target struct {
	// Within, when set, narrows the search to the inside of another target.
	Within *Target

	// Listed is how many matches to describe. Zero means a few.
	Listed int
	// Exact allows only a whole match of a name or a text.
	Exact bool
	// Hidden also finds by role or text what is not shown, if nothing that is shown matches.
	Hidden bool
	// Nth, when set, chooses among several matches: 0 is the first, and -1 the last.
	Nth *int

	written  string
	ref      int
	role     string
	name     *string
	text     string
	selector string
}

const targetForms = `a ref (e3), a role and name (button "Save"), text=Save or a CSS selector`

var (
	refForm = regexp.MustCompile(`^(?:@|ref=)?e(\d+)$`)
	// A whole line of a snapshot may be pasted, and then its ref decides.
	lineWithRef = regexp.MustCompile(`^(?:[a-z]+ +(?:"(?:[^"\\]|\\.)*" *)?)?\[ref=e(\d+)\]`)
	roleForm    = regexp.MustCompile(`(?s)^([A-Za-z]+) +(?:"(.*)"|'(.*)')(?: +\[[a-z ]+(?:=\w+)?\])*$`)
	testIDForm  = regexp.MustCompile(`^(?:[a-z]+ +)?\[testid=(".*")\]$`)
	brokenRef   = regexp.MustCompile(`^(?:@|\[?ref=)`)
	bareWord    = regexp.MustCompile(`^[a-z]+$`)
	plainWords  = regexp.MustCompile(`^\p{Lu}[\pL\pN ]*$`)
)

// ParseTarget reads a target, and within if that is not empty.
func ParseTarget(target, within string) (Target, error) {
	t := Target{written: strings.TrimSpace(target)}
	if within != "" {
		outer, err := ParseTarget(within, "")
		if err != nil {
			return t, err
		}
		t.Within = &outer
	}
	err := t.parse()
	return t, err
}

// parse fills in the fields of the form that the target is written in.
func (t *Target) parse() error {
	if t.written == "" {
		return fault.New(fault.Invalid, "the target is empty; give %s", targetForms)
	}
	if ref, ok := parseRef(t.written); ok {
		t.ref = ref
		return nil
	}
	if brokenRef.MatchString(t.written) {
		const message = "%s is not a ref; a ref is an e and a number from a snapshot, such as e3"
		return fault.New(fault.Invalid, message, scrub.Quote(t.written))
	}
	if text, ok := strings.CutPrefix(t.written, "text="); ok {
		return t.setText(unquote(text))
	}

	if parts := roleForm.FindStringSubmatch(t.written); parts != nil {
		role := parts[1]
		name := unescape(parts[2] + parts[3]) // one has it in double quotes, or the other in single ones
		if role == "text" {
			return t.setText(name)
		}
		t.role = strings.ToLower(role)
		t.name = &name
		return nil
	}
	if parts := testIDForm.FindStringSubmatch(t.written); parts != nil {
		t.selector = "[data-testid=" + parts[1] + "]"
		return nil
	}

	t.selector = t.written
	if bareWord.MatchString(t.written) {
		t.role = t.written
	}
	return nil
}

// parseRef gives -1 for a ref that is well formed, and that no element can have.
func parseRef(written string) (int, bool) {
	parts := refForm.FindStringSubmatch(written)
	if parts == nil {
		parts = lineWithRef.FindStringSubmatch(written)
	}
	if parts == nil {
		return 0, false
	}
	ref, err := strconv.Atoi(parts[1])
	if err != nil || ref == 0 {
		return -1, true
	}
	return ref, true
}

func (t *Target) setText(text string) error {
	if scrub.Flatten(text) == "" {
		return fault.New(fault.Invalid, "text= needs the text to look for")
	}
	t.text = text
	return nil
}

// unquote takes the quotes off a text that has them.
func unquote(text string) string {
	isQuoted := len(text) > 2 && strings.HasPrefix(text, `"`) && strings.HasSuffix(text, `"`)
	if !isQuoted {
		return text
	}
	return unescape(text[1 : len(text)-1])
}

// unescape reads the inside of a quoted name, which a person may also have typed with no escapes.
func unescape(inside string) string {
	var name string
	if json.Unmarshal([]byte(`"`+inside+`"`), &name) != nil {
		return inside
	}
	return name
}

// IsRef reports a target that names one element for as long as that lives.
func (t Target) IsRef() bool { return t.ref != 0 }

// matchesToList is how many matches a search must describe. Zero means a few.
func (t Target) matchesToList() int {
	switch {
	case t.Nth == nil:
		return t.Listed
	case *t.Nth < 0:
		return maxNth
	default:
		return min(*t.Nth, maxNth) + 1
	}
}

// String is the target as it was written, on one line.
func (t Target) String() string {
	text := scrub.Line(t.written, 200)
	if t.Nth != nil {
		text += " (nth " + strconv.Itoa(*t.Nth) + ")"
	}
	if t.Within != nil {
		text += " within " + t.Within.String()
	}
	return text
}
