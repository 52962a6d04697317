package source

import (
	"slices"
	"strings"

	"sightline/internal/page/source/project"
)

// rewritten reports whether a map's copy of a file is that file after a plugin changed lines in place and left no map:
// Vite resolves imports, inspectors add attributes, and Svelte adds a rule.
func rewritten(copied, text string) bool {
	theirs := lines(copied)
	ours := lines(text)
	if len(theirs) != len(ours) {
		return false
	}
	for i, line := range ours {
		if line == theirs[i] {
			continue
		}
		bothImport := imports(line) && imports(theirs[i])
		if !bothImport && !onlyAddsTo(line, theirs[i]) {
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
	theirs := lines(copied)
	ours := lines(f.text)
	if line >= min(len(theirs), len(ours)) || theirs[line] == ours[line] {
		return f.atPosition(line, column)
	}

	at, _ := f.atPosition(line, 0)
	offset, ok := offsetOf(theirs[line], 0, column)
	theirTags := occurrences(theirs[line], "<")
	ourTags := occurrences(ours[line], "<")
	if nth := slices.Index(theirTags, offset); ok && nth >= 0 && len(theirTags) == len(ourTags) {
		at.offset += ourTags[nth]
	}
	return at, ok
}

// inEdited carries a position over from an older version of a file,
// as when a hot update replaced a template and kept its script.
func inEdited(f *file, copied string, line, column int) (place, bool) {
	line, ok := followLine(lines(copied), lines(f.text), line)
	if !ok {
		return place{}, false
	}
	return f.unconfirmed().atPosition(line, column)
}

// followLine finds a line that lies before or after all the changes, or is the only one of its kind in both versions.
func followLine(before, after []string, line int) (int, bool) {
	if line >= len(before) || strings.TrimSpace(before[line]) == "" {
		return 0, false
	}
	if line < len(after) && slices.Equal(before[:line+1], after[:line+1]) {
		return line, true
	}
	fromEnd := line + len(after) - len(before)
	if fromEnd >= 0 && slices.Equal(before[line:], after[fromEnd:]) {
		return fromEnd, true
	}

	isUniqueIn := func(version []string) bool {
		first := slices.Index(version, before[line])
		return first >= 0 && !slices.Contains(version[first+1:], before[line])
	}
	return slices.Index(after, before[line]), isUniqueIn(before) && isUniqueIn(after)
}

// isEditOf reports a text that still has most of the lines of an older copy.
func isEditOf(copied, text string) bool {
	now := map[string]bool{}
	for _, line := range lines(text) {
		now[line] = true
	}

	total, gone := 0, 0
	for _, line := range lines(copied) {
		if len(strings.TrimSpace(line)) < 8 {
			continue // any file has such lines
		}
		total++
		if !now[line] {
			gone++
		}
	}
	return total > 0 && 3*gone < total
}
