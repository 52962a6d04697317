package audit

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/golangci/misspell"

	"sightline/internal/base/scrub"
)

func init() { addRule(70, faultyText) }

// prose is the text that stands directly in one element, outside code.
type prose struct {
	subject
	Text string `json:"text"`
	Lang string `json:"lang,omitzero"`
}

const (
	// A longer text is a sentence, in which "undefined" is most likely a word.
	maxWordsOfValue = 6
	// A shorter text may well have none of the commonest words.
	minWordsToTellLanguage = 8
)

var (
	placeholder = regexp.MustCompile(`\[object \w+\]|\{\{\s*[\w.$]+\s*\}\}|\$\{[\w.]+\}|Invalid Date`)
	// These are words too, so they count only where a value would stand, and not inside a sentence about them.
	missingValue  = regexp.MustCompile(`(?:^|[\s$€£:(#])(undefined|NaN)(?:$|[\s%!.,)]|px)`)
	aboutValues   = regexp.MustCompile(`\b(?:and|or|not|the|an?) (?:undefined|NaN) `)
	word          = regexp.MustCompile(`[^\s"“”(),;:!?]+`)
	commonEnglish = regexp.MustCompile(
		`(?i)\b(the|and|of|to|is|you|your|for|with|this|that|are|we|our|it|be|will|have|has|from|not)\b`,
	)
)

// corrections gives the right word for each known misspelling.
var corrections = sync.OnceValue(func() map[string]string {
	known := make(map[string]string, len(misspell.DictMain)/2)
	for pair := range slices.Chunk(misspell.DictMain, 2) {
		known[pair[0]] = pair[1]
	}
	return known
})

func faultyText(_ context.Context, r *run, found evidence) ([]Issue, error) {
	var issues []Issue
	for _, text := range found.Texts {
		issues = append(issues, r.proofread(text)...)
	}
	return issues, nil
}

func (r Request) proofread(text prose) []Issue {
	var issues []Issue
	words := word.FindAllString(text.Text, -1)

	if leaked := leakedValue(text.Text, words); leaked != "" && !r.ignoresWord(leaked) {
		issue := text.issue("error_text", "error", scrub.Quote(leaked)+" is on show in {it}")
		// The cells of one column have one cause.
		issue.group = fmt.Sprint("leak", leaked, text.Box.X, text.Box.Width)
		issues = append(issues, issue)
	}
	if !r.wants("typo") || !isEnglish(text, words) {
		return issues
	}

	for i, written := range words {
		bare := strings.TrimSuffix(written, ".")
		correct, misspelt := corrections()[strings.ToLower(bare)]
		if !misspelt || isName(words, i) || r.ignoresWord(bare) {
			continue
		}
		message := fmt.Sprintf("%s in {it} may be a misspelling of %s", scrub.Quote(bare), scrub.Quote(correct))
		issue := text.issue("typo", "warning", message)
		issue.group = "typo " + correct
		issues = append(issues, issue)
	}
	return issues
}

// leakedValue is what a program has printed in place of a value, or "".
func leakedValue(text string, words []string) string {
	if len(words) <= maxWordsOfValue && !aboutValues.MatchString(text) {
		if found := missingValue.FindStringSubmatch(text); found != nil {
			return found[1]
		}
	}
	return placeholder.FindString(text)
}

// isEnglish takes a passage with none of the commonest English words for another language, whatever the page declares.
func isEnglish(text prose, words []string) bool {
	if text.Lang != "" && !strings.HasPrefix(strings.ToLower(text.Lang), "en") {
		return false
	}
	return len(words) < minWordsToTellLanguage || commonEnglish.MatchString(text.Text)
}

// isName reports a word with a capital inside a sentence. A heading may have capitals throughout.
func isName(words []string, at int) bool {
	beginsSentence := at == 0 || strings.HasSuffix(words[at-1], ".")
	if beginsSentence || !unicode.IsUpper(rune(words[at][0])) {
		return false
	}
	return slices.ContainsFunc(
		words,
		func(other string) bool { return len(other) > 3 && unicode.IsLower(rune(other[0])) },
	)
}
