package checkfile

import (
	"fmt"
	"math"
	"strings"

	"github.com/agnivade/levenshtein"

	"sightline/internal/base/scrub"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// plain is the form in which words are compared: full_page, Full-Page and fullPage are one.
func plain(word string) string { return separators.Replace(strings.ToLower(word)) }

// spelling finds the valid word that a written one is a form of. Otherwise it gives the written one.
func spelling(written string, valid []string) (word string, known bool) {
	wanted := plain(strings.TrimSpace(written))
	for _, word := range valid {
		if plain(word) == wanted {
			return word, true
		}
	}
	return written, false
}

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
	wrong = plain(scrub.Clip(wrong, 60))
	least := math.MaxInt
	for _, word := range valid {
		if word == synonyms[wrong] {
			return word, true
		}
		if slips := slipsBetween(wrong, plain(word)); slips < least {
			best = word
			least = slips
		}
	}
	return best, least <= max(1, len(best)/3)
}

// slipsBetween counts the slips of the fingers that turn one word into another. Two swapped letters are one.
func slipsBetween(a, b string) int {
	if isSwap(a, b) {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

func isSwap(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := 0; i+1 < len(a); i++ {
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

// commonValues are only for a hint. Others are valid too.
var commonValues = map[string][]string{
	"viewport": {"phone", "tablet", "laptop", "desktop"},
	"key": strings.Fields(
		"Enter Tab Escape Backspace Delete Space Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight",
	),
}

// hint follows a message about a field's wrong value. It may be empty.
func hint(field string, value any) string {
	text, _ := value.(string)
	if best, likely := nearest(text, commonValues[field]); likely {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}
