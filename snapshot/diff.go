package snapshot

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A diff of more lines is shown only if it is much shorter than the page.
const maxDiff = 30

// hunk is one run of changed lines.
type hunk struct {
	// At is the index, among the old lines, of the first one removed or of the place of those added.
	At             int
	Context        string
	Removed, Added []string
}

func (h hunk) end() int { return h.At + len(h.Removed) }

func (s *Snapshot) all() []string { return slices.Concat([]string{s.Header()}, s.Notes, s.Lines) }

// diff lists what differs between two snapshots, in page order. The header and the notes count as lines.
func diff(before, after *Snapshot) []hunk {
	old := before.all()
	current := after.all()
	var hunks []hunk
	for _, change := range lcs.DiffLines(old, current) {
		next := hunk{
			At:      change.Start,
			Removed: old[change.Start:change.End],
			Added:   current[change.ReplStart:change.ReplEnd],
		}
		if len(hunks) > 0 && hunks[len(hunks)-1].end() == next.At {
			last := &hunks[len(hunks)-1]
			last.Removed = slices.Concat(last.Removed, next.Removed)
			last.Added = slices.Concat(last.Added, next.Added)
			continue
		}
		if change.Start > 0 {
			next.Context = old[change.Start-1]
		}
		hunks = append(hunks, next)
	}
	return hunks
}

func diffLines(hunks []hunk) []string {
	var lines []string
	for i, hunk := range hunks {
		if i > 0 {
			lines = append(lines, "…")
		}
		if hunk.Context != "" {
			lines = append(lines, "  "+hunk.Context)
		}
		for _, line := range hunk.Removed {
			lines = append(lines, "- "+line)
		}
		for _, line := range hunk.Added {
			lines = append(lines, "+ "+line)
		}
	}
	return lines
}

// Changes is the text that tells a reader of before what after shows: "no change", a diff,
// or after itself where a diff would be too long to follow.
func Changes(before, after *Snapshot) (text string, changed bool) {
	window := after.Window(-1, 0)
	if before == nil || before.Document != after.Document {
		return window.Text, true
	}
	hunks := diff(before, after)
	if len(hunks) == 0 {
		return changesOfLook(before, after)
	}

	lines := diffLines(hunks)
	text = strings.Join(lines, "\n")
	isShort := len(lines) <= maxDiff && len(text) <= len(window.Text)
	if isShort || len(text) <= len(window.Text)/2 {
		return text, true
	}

	// On a long page, the changes may lie outside the window that the viewport would choose.
	headLines := 1 + len(before.Notes)
	if firstChanged := hunks[0].At - headLines; firstChanged >= window.To {
		around := *after
		around.inView = firstChanged - 1
		window = around.Window(-1, 0)
	}
	return "(much has changed, so here is the page as it is now)\n" + window.Text, true
}
