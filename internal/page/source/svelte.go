package source

import (
	"slices"
	"strings"
)

// peer is an element that the page says is from the same file as a claim.
type peer struct {
	Tag  string `json:"tag"`
	Line int    `json:"line"`
}

// preprocessedLine corrects a claim's line. Svelte counts lines after a preprocessor has compiled the style or script
// above the markup, which moves all tags alike. The shift is the one that puts every peer at a tag of its name.
func preprocessedLine(f *file, c claim) (int, bool) {
	if len(c.Peers) == 0 || !strings.Contains(f.text, " lang=") {
		return c.Line, true
	}

	written := peersIn(f)
	fits := func(shift int) bool {
		for _, p := range c.Peers {
			line := p.Line + shift
			if !written[peer{Tag: p.Tag, Line: line}] && !written[peer{Tag: "svelte:element", Line: line}] {
				return false
			}
		}
		return true
	}
	if fits(0) {
		return c.Line, true
	}

	var shifts []int
	for p := range written {
		shift := p.Line - c.Peers[0].Line
		if !slices.Contains(shifts, shift) && fits(shift) {
			shifts = append(shifts, shift)
		}
	}
	if len(shifts) != 1 {
		return 0, false
	}
	return c.Line + shifts[0], true
}

func peersIn(f *file) map[peer]bool {
	written := map[peer]bool{}
	line, offset := 1, 0
	for _, tag := range f.tags() {
		line += strings.Count(f.text[offset:tag.Start], "\n")
		offset = tag.Start
		written[peer{Tag: tag.Name, Line: line}] = true
	}
	return written
}
