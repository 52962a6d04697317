package snapshot

import (
	"slices"
	"strings"

	"sightline/internal/base/scrub"
)

// Find keeps the lines that hold text, in any letter case, with their ancestors. It also returns how many matched.
func (s *Snapshot) Find(text string) (*Snapshot, int) {
	found := *s
	found.Lines = nil
	found.inView = 0
	found.Unwalked = -1

	wanted := scrub.Fold(text)
	quoted := scrub.Quote(wanted)
	escaped := quoted[1 : len(quoted)-1]

	var unshown []string // the line, and those of its ancestors that no match has shown yet
	matches := 0
	for _, line := range s.Lines {
		isNoAncestor := func(earlier string) bool { return indentation(earlier) >= indentation(line) }
		unshown = append(slices.DeleteFunc(unshown, isNoAncestor), line)

		folded := strings.ToLower(scrub.Straighten(line))
		if strings.Contains(folded, wanted) || strings.Contains(folded, escaped) {
			found.Lines = append(found.Lines, unshown...)
			unshown = nil
			matches++
		}
	}

	if matches == 0 {
		subject := "no line"
		if len(s.Incomplete) > 0 {
			subject = "no line that could be read"
		}
		found.Notes = append(slices.Clone(s.Notes), "("+subject+" holds "+scrub.Quote(text)+")")
	}
	return &found, matches
}

// Outline keeps the lines of fewer than depth levels, unless that is 0.
// With controls, it keeps only the lines that have a ref, unindented.
func (s *Snapshot) Outline(controls bool, depth int) *Snapshot {
	kept := *s
	kept.Lines = nil
	kept.inView = 0
	for i, line := range s.Lines {
		if i == s.inView {
			kept.inView = len(kept.Lines)
		}
		if depth > 0 && indentation(line) >= 2*depth {
			continue
		}
		if !controls {
			kept.Lines = append(kept.Lines, line)
		} else if strings.Contains(line, " [ref=e") {
			kept.Lines = append(kept.Lines, line[indentation(line):])
		}
	}
	return &kept
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
