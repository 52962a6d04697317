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
	Lang string `json:"lang"`
}

var (
	placeholder = regexp.MustCompile(`\[object \w+\]|\{\{\s*[\w.$]+\s*\}\}|\$\{[\w.]+\}|Invalid Date`)
	// These are words too, so they count only where a value would stand, and not inside a sentence about them.
	missingValue = regexp.MustCompile(`(?:^|[\s$€£:(#])(undefined|NaN)(?:$|[\s%!.,)]|px)`)
	aboutValues  = regexp.MustCompile(`\b(?:and|or|not|the|an?) (?:undefined|NaN) `)
	word         = regexp.MustCompile(`[^\s"“”(),;:!?]+`)
	english      = regexp.MustCompile(
		`(?i)\b(the|and|of|to|is|you|your|for|with|this|that|are|we|our|it|be|will|have|has|from|not)\b`,
	)
)

var corrections = sync.OnceValue(func() map[string]string {
	known := make(map[string]string, len(misspell.DictMain)/2)
	for pair := range slices.Chunk(misspell.DictMain, 2) {
		known[pair[0]] = pair[1]
	}
	return known
})

func faultyText(_ context.Context, r *run, s *scene, _ *pixels) (issues []Issue) {
	for _, text := range s.Texts {
		issues = append(issues, r.proofread(text)...)
	}
	return issues
}

func (r *run) proofread(text prose) (issues []Issue) {
	words := word.FindAllString(text.Text, -1)
	leaked := placeholder.FindString(text.Text)
	if found := missingValue.FindStringSubmatch(
		text.Text,
	); found != nil && len(words) <= 6 &&
		!aboutValues.MatchString(text.Text) {
		leaked = found[1]
	}
	if leaked != "" && !r.ignoresWord(leaked) {
		issue := text.issue("error_text", "error", scrub.Quote(leaked)+" is on show in {it}")
		issue.cause = fmt.Sprint("leak", leaked, text.Box.X, text.Box.Width)
		issues = append(issues, issue)
	}
	// A passage with none of the commonest English words is in another language, whatever the page declares.
	if lang := strings.ToLower(
		text.Lang,
	); lang != "" && !strings.HasPrefix(lang, "en") || len(words) > 7 && !english.MatchString(text.Text) ||
		!r.wants("typo") {
		return issues
	}
	for i, written := range words {
		bare := strings.TrimSuffix(written, ".")
		// Inside a sentence, a capital marks a name. A heading may have them throughout.
		isName := i > 0 && unicode.IsUpper(rune(written[0])) && !strings.HasSuffix(words[i-1], ".") &&
			slices.ContainsFunc(words, func(w string) bool { return len(w) > 3 && unicode.IsLower(rune(w[0])) })
		if right, wrong := corrections()[strings.ToLower(bare)]; wrong && !isName && !r.ignoresWord(bare) {
			issue := text.issue(
				"typo",
				"warning",
				fmt.Sprintf("%s in {it} may be a misspelling of %s", scrub.Quote(bare), scrub.Quote(right)),
			)
			issue.cause = "typo " + right
			issues = append(issues, issue)
		}
	}
	return issues
}
