package snapshot

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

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

var (
	refForm = regexp.MustCompile(`^(?:@|ref=)?e(\d+)$`)
	// A whole line of a snapshot may be pasted, and then its ref decides.
	lineWithRef = regexp.MustCompile(`^(?:[a-z]+ +(?:"(?:[^"\\]|\\.)*" *)?)?\[ref=e(\d+)\]`)
	roleForm    = regexp.MustCompile(`(?s)^([A-Za-z]+) +(?:"(.*)"|'(.*)')(?: +\[[a-z]+(?:=\w+)?\])*$`)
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
	ref := refForm.FindStringSubmatch(t.written)
	if ref == nil {
		ref = lineWithRef.FindStringSubmatch(t.written)
	}
	text, isText := strings.CutPrefix(t.written, "text=")
	switch role, testID := roleForm.FindStringSubmatch(t.written), testIDForm.FindStringSubmatch(t.written); {
	case t.written == "":
		return t, fault.New(
			fault.Invalid,
			`the target is empty; give a ref (e3), a role and name (button "Save"), text=Save or a CSS selector`,
		)
	case ref != nil:
		t.ref, _ = strconv.Atoi(ref[1])
		if t.ref == 0 {
			t.ref = -1 // well formed, and never handed out
		}
	case brokenRef.MatchString(t.written):
		return t, fault.New(
			fault.Invalid,
			"%s is not a ref; a ref is an e and a number from a snapshot, such as e3",
			scrub.Quote(t.written),
		)
	case isText && len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"':
		t.text = unescape(text[1 : len(text)-1])
	case isText:
		t.text = text
	case role != nil && role[1] == "text":
		t.text, isText = unescape(role[2]+role[3]), true
	case role != nil:
		t.role, t.name = strings.ToLower(role[1]), new(unescape(role[2]+role[3]))
	case testID != nil:
		t.selector = "[data-testid=" + testID[1] + "]"
	case bareWord.MatchString(t.written):
		t.role, t.selector = t.written, t.written
	default:
		t.selector = t.written
	}
	if isText && scrub.Flatten(t.text) == "" {
		return t, fault.New(fault.Invalid, "text= needs the text to look for")
	}
	return t, nil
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
