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
	if at := colour.FindStringIndex(value); at != nil {
		return value[:at[0]] + "#c2185b" + value[at[1]:]
	} else if strings.Contains(property, "color") && !strings.Contains(value, " ") {
		return "#c2185b"
	} else if at := number.FindStringSubmatchIndex(value); at != nil && !strings.Contains(value, "url(") {
		old, _ := strconv.ParseFloat(value[at[4]:at[5]], 64)
		if old == 0 && at[6] == at[7] {
			return value[:at[4]] + "7px" + value[at[5]:]
		}
		return value[:at[4]] + fmt.Sprintf("%.4g", old*0.6) + value[at[5]:]
	}
	return otherWord[value]
}

// declarations lists those that can be changed. To save time, it leaves out rules for classes that the page does not have.
func declarations(root string, pattern *regexp.Regexp, classes string) (all []declaration) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() && entry.Name() == "node_modules" {
			return fs.SkipDir
		} else if entry.IsDir() || !pattern.MatchString(path) {
			return nil
		}
		text, _ := os.ReadFile(path)
		var unused []bool
		for i, line := range strings.Split(string(text), "\n") {
			if parts := declarationLine.FindStringSubmatch(
				line,
			); parts != nil && !slices.Contains(unused, true) &&
				change(parts[1], parts[2]) != "" {
				all = append(all, declaration{path, parts[1] + change(parts[1], parts[2]) + parts[3], i + 1})
			} else if strings.HasSuffix(
				strings.TrimSpace(line),
				"{",
			) {
				lacking := func(found []string) bool { return !strings.Contains(classes, found[1]) }
				unused = append(
					unused,
					slices.ContainsFunc(className.FindAllStringSubmatch(line, -1), lacking) || strings.Contains(line, ":hover") ||
						strings.Contains(line, ":focus"),
				)
			} else if strings.HasPrefix(strings.TrimSpace(line), "}") &&
				len(unused) > 0 {
				unused = unused[:len(unused)-1]
			}
		}
		return nil
	})
	return all
}

func (d declaration) apply() (undo func()) {
	text, _ := os.ReadFile(d.path)
	lines := strings.Split(string(text), "\n")
	lines[d.line-1] = d.changed
	_ = os.WriteFile(d.path, []byte(strings.Join(lines, "\n")), 0o600)
	return func() { _ = os.WriteFile(d.path, text, 0o600) }
}
