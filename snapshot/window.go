package snapshot

import (
	"fmt"
	"strings"
)

const (
	// DefaultLines leaves room for the header, the notes and the last line within 800.
	DefaultLines = 786
	replyLines   = 800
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
	head := strings.Join(append([]string{s.Header()}, s.Notes...), "\n")
	space := roomFor(limit)
	space.bytes -= len(head) + reservedBytes

	fromViewport := offset < 0
	from := min(max(offset, 0), len(s.Lines))
	if fromViewport && s.endOfWindow(0, space) < len(s.Lines) {
		from = s.inView
	}
	w := Window{From: from, To: s.endOfWindow(from, space)}
	w.More = w.To < len(s.Lines) || s.Unwalked >= 0

	lines := []string{head}
	for _, line := range s.Lines[w.From:w.To] {
		lines = append(lines, cutLine(line, space.bytes))
	}
	if footer := s.footer(w, fromViewport); footer != "" {
		lines = append(lines, footer)
	}
	w.Text = strings.Join(lines, "\n")
	return w
}

// room is how much one window may hold.
type room struct{ lines, bytes int }

func roomFor(limit int) room {
	if limit > replyLines {
		return room{lines: limit, bytes: limit * bytesPerLine}
	}
	if limit == 0 || limit > DefaultLines {
		limit = DefaultLines
	}
	return room{lines: limit, bytes: defaultBytes}
}

// endOfWindow gives the first line that does not fit in a window. One line always does.
func (s *Snapshot) endOfWindow(from int, space room) int {
	end := min(len(s.Lines), from+space.lines)
	for to := from; to < end; to++ {
		space.bytes -= len(s.Lines[to]) + 1
		if space.bytes < 0 && to > from {
			return to
		}
	}
	return end
}

// cutLine shortens a line that is too long for any window, outside its quotes.
func cutLine(line string, budget int) string {
	if len(line) <= budget {
		return line
	}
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

// footer says what a window leaves out. The lines above count only if the caller did not choose to skip them.
func (s *Snapshot) footer(w Window, fromViewport bool) string {
	above := ""
	if w.From > 0 && fromViewport {
		above = fmt.Sprintf("%d lines above and ", w.From)
	}
	switch {
	case s.Unwalked >= 0:
		const rest = "… left out: %sthe rest, over %.0f%% of the page; search it with find, or go on with offset=%d"
		return fmt.Sprintf(rest, above, max(0, s.Unwalked*100-1), w.To)
	case w.More:
		const below = "… left out: %s%d lines below; search them with find, or go on with offset=%d"
		return fmt.Sprintf(below, above, len(s.Lines)-w.To, w.To)
	case above != "":
		return fmt.Sprintf("… left out: %d lines above; start from the top with offset=0", w.From)
	case w.From == w.To && w.From > 0:
		return fmt.Sprintf("(the page ends at line %d)", len(s.Lines))
	}
	return ""
}
