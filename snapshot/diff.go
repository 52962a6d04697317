package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const maxDiff = 30

// hunk is one run of changed lines.
type hunk struct {
	// At is the index, among the old lines, of the first one removed or of the place of those added.
	At             int
	Context        string
	Removed, Added []string
}

func (s *Snapshot) all() []string { return slices.Concat([]string{s.Header()}, s.Notes, s.Lines) }

// diff lists what differs between two snapshots, in page order. The header and the notes count as lines.
func diff(before, after *Snapshot) []hunk {
	old, current := before.all(), after.all()
	var hunks []hunk
	for _, change := range lcs.DiffLines(old, current) {
		next := hunk{
			At:      change.Start,
			Removed: old[change.Start:change.End],
			Added:   current[change.ReplStart:change.ReplEnd],
		}
		if last := len(hunks) - 1; last >= 0 && hunks[last].At+len(hunks[last].Removed) == next.At {
			hunks[last].Removed, hunks[last].Added = slices.Concat(
				hunks[last].Removed,
				next.Removed,
			), slices.Concat(
				hunks[last].Added,
				next.Added,
			)
			continue
		}
		if change.Start > 0 {
			next.Context = old[change.Start-1]
		}
		hunks = append(hunks, next)
	}
	return hunks
}

// Changes is the text that tells a reader of before what after shows: "no change", a diff,
// or after itself where a diff would be too long to follow.
func Changes(before, after *Snapshot) (text string, changed bool) {
	window := after.Window(-1, 0)
	whole := window.Text
	if before == nil || before.Document != after.Document {
		return whole, true
	}
	hunks := diff(before, after)
	if len(hunks) == 0 {
		return redrawn(before, after)
	}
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
	text = strings.Join(lines, "\n")
	if len(lines) <= maxDiff && len(text) <= len(whole) || len(text) <= len(whole)/2 {
		return text, true
	}
	const preamble = "(much has changed, so here is the page as it is now)\n"
	// On a long page, the changes may lie outside the window that the viewport would choose.
	if first := hunks[0].At - 1 - len(before.Notes); first >= window.To {
		around := *after
		around.inView = first - 1
		whole = around.Window(-1, 0).Text
	}
	return preamble + whole, true
}

// redrawn tells of the drawings that have changed, on a page whose lines have not.
func redrawn(before, after *Snapshot) (text string, changed bool) {
	var places []string
	for _, now := range after.drawings {
		sameDrawing := func(old drawing) bool { return old.Tag == now.Tag && old.Box == now.Box }
		if slices.ContainsFunc(before.drawings, sameDrawing) && !slices.Contains(before.drawings, now) {
			places = append(
				places,
				fmt.Sprintf(
					"the %s at %.0f,%.0f (%.0fx%.0f)",
					now.Tag,
					now.Box.X,
					now.Box.Y,
					now.Box.Width,
					now.Box.Height,
				),
			)
		}
	}
	if len(places) == 0 {
		return "no change", false
	}
	return "something was drawn in " + strings.Join(places, " and ") + "; a screenshot shows what", true
}
