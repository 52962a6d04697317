package scrub

import (
	"cmp"
	"slices"
	"strings"
)

// span is the bytes of a text from one offset up to another.
type span struct{ from, to int }

func (s span) of(text string) string { return text[s.from:s.to] }

// merged sorts spans, and joins those that overlap.
func merged(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var joined []span
	for _, next := range spans {
		last := len(joined) - 1
		if last >= 0 && next.from < joined[last].to {
			joined[last].to = max(joined[last].to, next.to)
			continue
		}
		joined = append(joined, next)
	}
	return joined
}

// covers reports whether one of some merged spans holds all of another.
func covers(spans []span, inner span) bool {
	at, _ := slices.BinarySearchFunc(spans, inner.to, func(s span, end int) int { return cmp.Compare(s.to, end) })
	return at < len(spans) && spans[at].from <= inner.from
}

// replaceSpans puts what a function gives in the place of each span.
func replaceSpans(text string, spans []span, replacement func(span) string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	copied := 0
	for _, s := range merged(spans) {
		out.WriteString(text[copied:s.from])
		out.WriteString(replacement(s))
		copied = s.to
	}
	out.WriteString(text[copied:])
	return out.String()
}
