package source

import (
	"slices"
	"strings"

	"sightline/internal/page/source/project"
)

// rewritten reports whether a map's copy of a file is that file after a plugin changed lines in place and left no map:
// Vite resolves imports, inspectors add attributes, and Svelte adds a rule.
func rewritten(copied, text string) bool {
	theirs, ours := lines(copied), lines(text)
	if len(theirs) != len(ours) {
		return false
	}
	for i, line := range ours {
		if line != theirs[i] && (!imports(line) || !imports(theirs[i])) && !onlyAddsTo(line, theirs[i]) {
			return false
		}
	}
	return true
}

func lines(text string) []string {
	return strings.Split(strings.TrimRight(project.Normalize(text), " \t\n"), "\n")
}

func imports(line string) bool {
	return strings.Contains(line, "import") || strings.Contains(line, `from "`) || strings.Contains(line, "from '")
}

func onlyAddsTo(line, longer string) bool {
	for i := range len(line) {
		at := strings.IndexByte(longer, line[i])
		if at < 0 {
			return false
		}
		longer = longer[at+1:]
	}
	return strings.TrimSpace(line) != ""
}

// inRewritten carries a position over from such a copy. On a changed line only its tags keep their order.
func inRewritten(f *file, copied string, line, column int) (place, bool) {
	theirs, ours := lines(copied), lines(f.text)
	if line >= min(len(theirs), len(ours)) || theirs[line] == ours[line] {
		offset, ok := offsetOf(f.text, line, column)
		return place{f, offset}, ok
	}
	start, _ := offsetOf(f.text, line, 0)
	before, ok := offsetOf(theirs[line], 0, column)
	if ok && strings.HasPrefix(theirs[line][before:], "<") &&
		strings.Count(theirs[line], "<") == strings.Count(ours[line], "<") {
		parts := strings.Split(ours[line], "<")
		start += len(strings.Join(parts[:1+strings.Count(theirs[line][:before], "<")], "<"))
	}
	return place{f, start}, ok
}

// inEdited carries a position over from an older version of a file, as when a hot update replaced a template and kept its script.
// The line must lie before or after all the changes, or be the only one of its kind in both versions.
func inEdited(f *file, copied string, line, column int) (place, bool) {
	theirs, ours := lines(copied), lines(f.text)
	if line >= len(theirs) || strings.TrimSpace(theirs[line]) == "" {
		return place{}, false
	}
	only := func(among []string) bool {
		first := slices.Index(among, theirs[line])
		return first >= 0 && !slices.Contains(among[first+1:], theirs[line])
	}
	switch fromEnd := line + len(ours) - len(theirs); {
	case line < len(ours) && slices.Equal(theirs[:line+1], ours[:line+1]):
	case fromEnd >= 0 && slices.Equal(theirs[line:], ours[fromEnd:]):
		line = fromEnd
	case only(theirs) && only(ours):
		line = slices.Index(ours, theirs[line])
	default:
		return place{}, false
	}
	offset, ok := offsetOf(f.text, line, column)
	return place{f.unconfirmed(), offset}, ok
}

// isEditOf reports a text that still has most of the lines of an older copy.
func isEditOf(copied, text string) bool {
	now := map[string]bool{}
	for _, line := range lines(text) {
		now[line] = true
	}
	before := slices.DeleteFunc(lines(copied), func(line string) bool { return len(strings.TrimSpace(line)) < 8 })
	total := len(before)
	gone := len(slices.DeleteFunc(before, func(line string) bool { return now[line] }))
	return total > 0 && 3*gone < total
}
