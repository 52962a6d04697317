package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// declaration is a line of a file, with what it is changed to.
type declaration struct {
	path, changed string
	line          int
}

var (
	declarationLine = regexp.MustCompile(`^(\s*[a-z0-9-]+: *)([^;{]+)(;\s*)$`)
	className       = regexp.MustCompile(`\.([a-zA-Z][\w-]*)`)
	colour          = regexp.MustCompile(
		`#[0-9a-fA-F]{3,8}\b|(?:rgba?|hsla?|oklch)\([^()]*\)|\$?\b(?:white|black|transparent)\b`,
	)
	number    = regexp.MustCompile(`(^|[ (,-])(\d*\.?\d+)(px|r?em|%|v[wh]|)\b`)
	otherWord = map[string]string{
		"center":        "end",
		"flex":          "block",
		"block":         "none",
		"inline-block":  "block",
		"column":        "row",
		"row":           "column",
		"absolute":      "static",
		"uppercase":     "none",
		"bold":          "normal",
		"space-between": "center",
		"hidden":        "visible",
		"cover":         "contain",
		"italic":        "normal",
		"left":          "right",
		"underline":     "none",
	}
)

// change gives another value of the same kind, or "".
func change(property, value string) string {
	const otherColour = "#c2185b"
	if at := colour.FindStringIndex(value); at != nil {
		return value[:at[0]] + otherColour + value[at[1]:]
	}
	if strings.Contains(property, "color") && !strings.Contains(value, " ") {
		return otherColour
	}

	at := number.FindStringSubmatchIndex(value)
	if at == nil || strings.Contains(value, "url(") {
		return otherWord[value]
	}
	start, end := at[4], at[5]
	hasUnit := at[6] != at[7]
	old, _ := strconv.ParseFloat(value[start:end], 64) // the pattern takes only numbers
	if old == 0 && !hasUnit {
		return value[:start] + "7px" + value[end:]
	}
	return value[:start] + fmt.Sprintf("%.4g", old*0.6) + value[end:]
}

// declarations lists those that can be changed, in the files whose paths match.
func declarations(root string, pattern *regexp.Regexp, classes string) (all []declaration, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "node_modules":
			return fs.SkipDir
		case entry.IsDir() || !pattern.MatchString(path):
			return nil
		}
		text, err := os.ReadFile(path)
		all = append(all, declarationsIn(path, string(text), classes)...)
		return err
	})
	return all, err
}

// declarationsIn saves time by leaving out rules that cannot show in the page.
func declarationsIn(path, text, classes string) []declaration {
	var all []declaration
	// openUnused says, of each rule that is open, whether it is unused.
	var openUnused []bool
	for i, line := range strings.Split(text, "\n") {
		trimmed := strings.TrimSpace(line)
		parts := declarationLine.FindStringSubmatch(line)
		switch {
		case strings.HasSuffix(trimmed, "{"):
			openUnused = append(openUnused, isUnused(line, classes))
		case strings.HasPrefix(trimmed, "}") && len(openUnused) > 0:
			openUnused = openUnused[:len(openUnused)-1]
		case parts != nil && !slices.Contains(openUnused, true):
			property, value := parts[1], parts[2]
			if other := change(property, value); other != "" {
				all = append(all, declaration{path: path, changed: property + other + parts[3], line: i + 1})
			}
		}
	}
	return all
}

func isUnused(selector, classes string) bool {
	if strings.Contains(selector, ":hover") || strings.Contains(selector, ":focus") {
		return true
	}
	isLacking := func(found []string) bool { return !strings.Contains(classes, found[1]) }
	return slices.ContainsFunc(className.FindAllStringSubmatch(selector, -1), isLacking)
}

func (d declaration) apply() (undo func()) {
	text, _ := os.ReadFile(d.path)
	lines := strings.Split(string(text), "\n")
	lines[d.line-1] = d.changed
	_ = os.WriteFile(d.path, []byte(strings.Join(lines, "\n")), 0o600)
	return func() { _ = os.WriteFile(d.path, text, 0o600) }
}
