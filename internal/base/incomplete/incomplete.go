// Package incomplete carries the third answer to a question about a page: "could not tell".
//
// A function that fails as a whole returns an error. One that has a part of its answer returns that part with a List
// of what is missing. Nothing with a List that is not empty counts as good: no expectation is met, no verdict is a
// pass, nothing is the same, and no baseline is written.
package incomplete

import (
	"fmt"
	"slices"
	"strings"
)

// List holds sentences, each naming something that could not be read, waited for or checked.
// In a reply it is the field `json:"incomplete,omitempty"`.
type List []string

// Add appends a sentence, unless the list has it.
func (l *List) Add(format string, args ...any) {
	l.Merge(List{fmt.Sprintf(format, args...)})
}

// Merge appends the sentences of another list that this one lacks.
func (l *List) Merge(other List) {
	for _, sentence := range other {
		if !slices.Contains(*l, sentence) {
			*l = append(*l, sentence)
		}
	}
}

// Lines gives one line of a reply's text for each sentence.
func (l List) Lines() []string {
	var lines []string
	for _, sentence := range l {
		// A sentence may quote a page, which must not be able to begin a line of its own.
		oneLine := strings.Join(strings.Fields(sentence), " ")
		lines = append(lines, "incomplete: "+oneLine)
	}
	return lines
}

// After puts the lines below a reply's text.
func (l List) After(text string) string {
	if len(l) == 0 {
		return text
	}
	lines := strings.Join(l.Lines(), "\n")
	if text == "" {
		return lines
	}
	return strings.TrimRight(text, "\n") + "\n" + lines
}
