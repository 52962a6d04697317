package project

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	largestFile = 4 << 20
	mostIndexed = 30_000
)

// Read returns a file of the project, by its slash-separated path in Dir. Links that lead outside are refused.
func (r Root) Read(name string) (string, bool) {
	dir, err := os.OpenRoot(r.Dir)
	if err != nil {
		return "", false
	}
	defer dir.Close()
	// Opening a pipe would block.
	if info, err := dir.Stat(filepath.FromSlash(name)); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile || strings.HasPrefix(path.Base(name), ".") {
		return "", false
	}
	file, err := dir.Open(filepath.FromSlash(name))
	if err != nil {
		return "", false
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, largestFile))
	return Normalize(string(data)), err == nil
}

// Normalize removes the differences between two copies of a text that move no line or column.
func Normalize(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}

// Guesses lists the paths in Dir that a page may mean by a name, likeliest first, without searching.
func (r Root) Guesses(name string) []string {
	absolute := []string{filepath.Join(r.App, name), filepath.Join(r.App, "public", name), filepath.Join(r.Dir, name)}
	if native := filepath.FromSlash(name); filepath.IsAbs(native) {
		if resolved, err := filepath.EvalSymlinks(filepath.Dir(native)); err == nil {
			absolute = slices.Insert(absolute, 0, filepath.Join(resolved, filepath.Base(native)))
		}
	}
	var guesses []string
	for _, candidate := range absolute {
		if relative, err := filepath.Rel(r.Dir, candidate); err == nil && filepath.IsLocal(relative) && !slices.Contains(guesses, filepath.ToSlash(relative)) {
			guesses = append(guesses, filepath.ToSlash(relative))
		}
	}
	return guesses
}

var unindexed = []string{"node_modules", "dist", "build", "out", "target", "vendor", "coverage", "__pycache__"}

// Index lists the project's own files, as far as a bound, those of the app first.
func (r Root) Index() []string {
	var files []string
	visited := 0
	for _, top := range slices.Compact([]string{r.App, r.Dir}) {
		_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
			switch visited++; {
			case visited > mostIndexed:
				return fs.SkipAll
			case err != nil || name == top:
			case entry.IsDir() && (name == r.App || entry.Name()[0] == '.' || slices.Contains(unindexed, entry.Name())):
				return fs.SkipDir
			case entry.Type().IsRegular():
				relative, _ := filepath.Rel(r.Dir, name)
				files = append(files, filepath.ToSlash(relative))
			}
			return nil //nolint:nilerr // a folder that cannot be read is left out
		})
	}
	return files
}
