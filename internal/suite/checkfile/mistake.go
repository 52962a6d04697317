package checkfile

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"sightline/internal/base/scrub"
)

// Mistake is something wrong in a check file.
type Mistake struct {
	File    string
	Line    int
	Message string
}

func (m Mistake) Error() string { return fmt.Sprintf("%s:%d: %s", m.File, m.Line, m.Message) }

// Mistakes are all that were found before a run.
type Mistakes []Mistake

func (all Mistakes) Error() string {
	lines := make([]string, len(all))
	for i, m := range all {
		lines[i] = m.Error()
	}
	return strings.Join(lines, "\n")
}

func (s *source) mistake(line int, format string, args ...any) Mistake {
	return Mistake{s.path, line, fmt.Sprintf(format, args...)}
}

func quote(text string) string { return scrub.Quote(scrub.Clip(text, 60)) }

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// plain is the form in which words are compared: full_page, Full-Page and fullPage are one.
func plain(word string) string { return separators.Replace(strings.ToLower(word)) }

// What other tools call the same things.
var synonyms = map[string]string{
	"fill":     "type",
	"input":    "type",
	"enter":    "type",
	"goto":     "navigate",
	"visit":    "navigate",
	"open":     "navigate",
	"go":       "navigate",
	"assert":   "expect",
	"see":      "expect",
	"verify":   "expect",
	"tap":      "click",
	"dblclick": "click",
	"choose":   "select",
	"uncheck":  "check",
	"sleep":    "wait",
	"selector": "target",
	"locator":  "target",
	"element":  "target",
	"ref":      "target",
	"timeout":  "timeout_ms",
	"value":    "text",
	"text":     "value",
	"title":    "name",
	"address":  "url",
	"page":     "url",
	"baseurl":  "url",
	"actions":  "steps",
	"file":     "files",
	"mobile":   "phone",
	"return":   "Enter",
}

// nearest is the valid word most like a wrong one, and whether that is likely what was meant.
func nearest(wrong string, valid []string) (best string, likely bool) {
	wrong, least := plain(scrub.Clip(wrong, 60)), 1<<30
	for _, word := range valid {
		distance := levenshtein.ComputeDistance(wrong, plain(word))
		if word == synonyms[wrong] {
			return word, true
		} else if isSwap(wrong, plain(word)) {
			distance = 1
		}
		if distance < least {
			best, least = word, distance
		}
	}
	return best, least <= max(1, len(best)/3)
}

// isSwap reports two words that differ by two neighbouring letters in each other's place.
func isSwap(a, b string) bool {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// suggest ends a message about a wrong word.
func suggest(wrong string, valid []string) string {
	best, likely := nearest(wrong, valid)
	if likely {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return fmt.Sprintf("the nearest is %q, of %s", best, strings.Join(valid, ", "))
}
