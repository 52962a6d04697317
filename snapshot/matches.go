package snapshot

import (
	"fmt"
	"strings"

	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
)

// rank says how well an element matches a target. A lower one is better. target.js has the same numbers.
type rank int

const (
	wholeRank rank = iota
	partRank
	// hoverRank is for a control that shows only while the mouse is near it.
	hoverRank
	hiddenRank
)

// Matches is what a target finds.
type Matches struct {
	// Elements are the first few of Total.
	Elements []Element
	Total    int
	// Hidden is true when only elements that are not shown match.
	Hidden bool
	// Near are names that are like the wanted one, when nothing matches.
	Near []string
	// Incomplete names the frames that could not be searched, and that may hold more.
	Incomplete incomplete.List

	rank rank
	// skipped counts the matches when there are too few for the target's Nth.
	skipped int
}

// Hint says what comes near a target that nothing matches. It begins with a semicolon, or is empty.
func (m Matches) Hint() string {
	if m.skipped > 0 {
		return fmt.Sprintf("; it has %d matches, and nth counts from 0", m.skipped)
	}
	if len(m.Near) == 0 {
		return ""
	}
	var quoted []string
	for _, name := range m.Near {
		quoted = append(quoted, scrub.Quote(name))
	}
	return "; the nearest: " + strings.Join(quoted, ", ")
}

// nth keeps one match. A negative number counts from the end.
func (m Matches) nth(n int) Matches {
	if n < 0 {
		n += m.Total
	}
	if n < 0 || n >= len(m.Elements) {
		return Matches{Near: m.Near, Incomplete: m.Incomplete, skipped: m.Total}
	}
	m.Elements = m.Elements[n : n+1]
	m.Total = 1
	return m
}

// merge adds the matches of a frame, keeping only those of the best rank.
func (m *Matches) merge(inner Matches) {
	m.Incomplete.Merge(inner.Incomplete)
	switch {
	case inner.Total == 0:
	case m.Total == 0 || inner.rank < m.rank:
		inner.Incomplete = m.Incomplete
		*m = inner
	case inner.rank == m.rank:
		m.Elements = append(m.Elements, inner.Elements...)
		m.Total += inner.Total
	}
}

// list has a line for each match, with the text that tells it from the others.
func (m Matches) list() string {
	var list strings.Builder
	for _, e := range m.Elements {
		list.WriteString("\n  " + e.String())
		if e.Context != "" {
			list.WriteString(" in " + scrub.Quote(e.Context))
		}
	}
	return list.String()
}
