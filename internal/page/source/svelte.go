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
	written := map[peer]bool{}
	line, offset := 1, 0
	for _, tag := range f.tags() {
		line, offset = line+strings.Count(f.text[offset:tag.Start], "\n"), tag.Start
		written[peer{tag.Name, line}] = true
	}
	fits := func(shift int) bool {
		return !slices.ContainsFunc(c.Peers, func(p peer) bool {
			return !written[peer{p.Tag, p.Line + shift}] && !written[peer{"svelte:element", p.Line + shift}]
		})
	}
	if fits(0) {
		return c.Line, true
	}
	shifts := map[int]bool{}
	for p := range written {
		if shift := p.Line - c.Peers[0].Line; fits(shift) {
			shifts[shift], line = true, c.Line+shift
		}
	}
	return line, len(shifts) == 1
}
