package source

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// The bounds of a search through a project's files.
const (
	maxSearchedFiles    = 4000
	maxSearchedFileSize = 256 << 10
	maxSearchedBytes    = 12 << 20
	maxImports          = 40
)

// read returns a file of the project, from the cache unless it has changed.
func (q *query) read(name string) *file {
	if q.root.Dir == "" {
		return nil
	}
	stamp := q.root.Stamp(name)
	if known := q.files[name]; known != nil && known.stamp == stamp && stamp.Size > 0 {
		return known
	}
	text, ok := q.root.Read(name)
	if !ok {
		return nil
	}
	f := q.fileOf(name, text, true)
	f.stamp = stamp
	return f
}

var testName = regexp.MustCompile(
	`(?:^|/)(?:__tests__|__mocks__|tests?|spec|e2e|fixtures|testdata)/|\.(?:test|spec|stories|min)\.`,
)

// projectFiles reads the project's files of a kind, without its tests.
func (q *query) projectFiles(kind *regexp.Regexp) []*file {
	if q.root.Dir == "" {
		return nil
	}
	names, listed := q.index().byKind[kind]
	if !listed {
		for _, name := range q.indexed.files {
			if kind.MatchString(name) && !testName.MatchString(q.root.InApp(name)) && len(names) < maxSearchedFiles {
				names = append(names, name)
			}
		}
		q.indexed.byKind[kind] = names
	}
	var files []*file
	bytes := 0
	for _, name := range names {
		if bytes > maxSearchedBytes || q.ctx.Err() != nil {
			break
		}
		if f := q.read(name); f != nil && len(f.text) <= maxSearchedFileSize {
			files, bytes = append(files, f), bytes+len(f.text)
		}
	}
	return files
}

var (
	importedPath = regexp.MustCompile(`\bfrom\s+["']((?:\.|[@~#]/|@@/|~~/|\$lib/|src/)[^"']*)["']`)
	importAlias  = regexp.MustCompile(`^(?:[@~#]+|\$lib|src)/`)
)

// withImports lists some files, and then the project's files that they import.
func (q *query) withImports(files ...*file) []*file {
	all := slices.Clone(files)
	for _, f := range files {
		for _, found := range importedPath.FindAllStringSubmatch(f.text, maxImports) {
			if imported := q.imported(f, found[1]); imported != nil && !slices.Contains(all, imported) {
				all = append(all, imported)
			}
		}
	}
	return all
}

// imported reads no bundler's settings: an alias is taken to stand for the folder that is nearest to the importer.
func (q *query) imported(from *file, specifier string) *file {
	var stems []string
	if strings.HasPrefix(specifier, ".") {
		stems = []string{path.Join(path.Dir(from.name), specifier)}
	} else {
		rest := importAlias.ReplaceAllString(specifier, "")
		for dir := path.Dir(from.name); ; dir = path.Dir(dir) {
			stems = append(stems, path.Join(dir, rest), path.Join(dir, "lib", rest))
			if dir == "." || dir == "/" {
				break
			}
		}
	}
	for _, stem := range stems {
		for _, ending := range []string{"", ".tsx", ".ts", ".jsx", ".js", "/index.tsx", "/index.ts", "/index.jsx", "/index.js"} {
			if q.root.Dir != "" && q.index().has[stem+ending] {
				return q.read(stem + ending)
			}
		}
	}
	return nil
}
