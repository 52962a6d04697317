package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
)

const (
	// DefaultLines leaves room for the header, the notes and the last line within 800.
	DefaultLines = 786
	defaultBytes = 24_000
	// Room for the last line, and for the reminders that a reply adds.
	reservedBytes = 400
	bytesPerLine  = 200
)

// Window is the part of a snapshot that fits in one reply.
type Window struct {
	Text string
	// From and To are the range of lines that it shows.
	From, To int
	// More is true when lines follow To.
	More bool
}

// Window renders lines from offset on. With a negative offset, a page that does not fit is shown from the viewport.
// A limit of zero is the default, and a higher one raises the limit on bytes too.
func (s *Snapshot) Window(offset, limit int) Window {
	budget := defaultBytes
	if limit > 800 {
		budget = limit * bytesPerLine
	} else if limit == 0 || limit > DefaultLines {
		limit = DefaultLines
	}
	head := strings.Join(append([]string{s.Header()}, s.Notes...), "\n")
	budget -= len(head) + reservedBytes
	fit := func(from int) int {
		to, room := from, budget
		for ; to < len(s.Lines) && to-from < limit; to++ {
			room -= len(s.Lines[to]) + 1
			if room < 0 && to > from {
				break
			}
		}
		return to
	}
	from := min(max(offset, 0), len(s.Lines))
	if offset < 0 && fit(0) < len(s.Lines) {
		from = s.inView
	}
	w := Window{From: from, To: fit(from)}
	w.More = w.To < len(s.Lines) || s.Unwalked >= 0
	lines := append([]string{head}, s.Lines[w.From:w.To]...)
	if last := len(lines) - 1; last > 0 && len(lines[last]) > budget {
		lines[last] = cutLine(lines[last], budget)
	}
	if footer := s.footer(w, offset < 0); footer != "" {
		lines = append(lines, footer)
	}
	w.Text = strings.Join(lines, "\n")
	return w
}

// cutLine shortens a line that is too long for any window, outside its quotes.
func cutLine(line string, budget int) string {
	cut, quoted := 0, false
	for i := 0; i < budget; i++ {
		switch {
		case line[i] == '\\':
			i++
		case line[i] == '"':
			quoted = !quoted
		case line[i] == ' ' && !quoted:
			cut = i
		}
	}
	return line[:cut] + " …"
}

func (s *Snapshot) footer(w Window, chosen bool) string {
	above := ""
	if w.From > 0 && chosen {
		above = fmt.Sprintf("%d lines above and ", w.From)
	}
	switch {
	case s.Unwalked >= 0:
		return fmt.Sprintf(
			"… left out: %sthe rest, over %.0f%% of the page; search it with find, or go on with offset=%d",
			above,
			max(0, s.Unwalked*100-1),
			w.To,
		)
	case w.More:
		return fmt.Sprintf(
			"… left out: %s%d lines below; search them with find, or go on with offset=%d",
			above,
			len(s.Lines)-w.To,
			w.To,
		)
	case above != "":
		return fmt.Sprintf("… left out: %d lines above; start from the top with offset=0", w.From)
	case w.From == w.To && w.From > 0:
		return fmt.Sprintf("(the page ends at line %d)", len(s.Lines))
	}
	return ""
}

// Find keeps the lines that hold text, in any letter case, with their ancestors. It also returns how many matched.
func (s *Snapshot) Find(text string) (*Snapshot, int) {
	found := *s
	found.Lines, found.inView, found.Unwalked = nil, 0, -1
	wanted, quoted := scrub.Fold(text), scrub.Quote(scrub.Fold(text))
	var ancestors []string // those not yet shown
	matches := 0
	for _, line := range s.Lines {
		ancestors = slices.DeleteFunc(
			ancestors,
			func(ancestor string) bool { return indentation(ancestor) >= indentation(line) },
		)
		ancestors = append(ancestors, line)
		if lower := strings.ToLower(
			scrub.Straighten(line),
		); strings.Contains(lower, wanted) ||
			strings.Contains(lower, quoted[1:len(quoted)-1]) {
			found.Lines, ancestors = append(found.Lines, ancestors...), nil
			matches++
		}
	}
	if matches == 0 {
		found.Notes = append(slices.Clone(s.Notes), "(no line holds "+scrub.Quote(text)+")")
	}
	return &found, matches
}

// Outline keeps the lines of fewer than depth levels, unless that is 0. With controls, it keeps only the lines that have a ref, unindented.
func (s *Snapshot) Outline(controls bool, depth int) *Snapshot {
	kept := *s
	kept.Lines, kept.inView = nil, 0
	for i, line := range s.Lines {
		if i == s.inView {
			kept.inView = len(kept.Lines)
		}
		switch {
		case depth > 0 && indentation(line) >= 2*depth:
		case !controls:
			kept.Lines = append(kept.Lines, line)
		case strings.Contains(line, " [ref=e"):
			kept.Lines = append(kept.Lines, line[indentation(line):])
		}
	}
	return &kept
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
