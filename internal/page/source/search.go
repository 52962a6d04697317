package source

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"sightline/internal/page/source/project"
)

// The bounds of a search through a project's files.
const (
	maxSearchedFiles    = 4000
	maxSearchedFileSize = 256 << 10
	maxSearchedBytes    = 12 << 20
	maxImports          = 40
)

// A file may be added to a project at any time.
const indexLifetime = 30 * time.Second

// fileIndex lists the files of a project.
type fileIndex struct {
	root   project.Root
	at     time.Time
	files  []string
	has    map[string]bool
	byKind map[*regexp.Regexp][]string
}

func (q *query) index() *fileIndex {
	if q.indexed.root == q.root && time.Since(q.indexed.at) <= indexLifetime {
		return &q.indexed
	}

	q.indexed = fileIndex{
		root:   q.root,
		at:     time.Now(),
		files:  q.root.Index(),
		has:    map[string]bool{},
		byKind: map[*regexp.Regexp][]string{},
	}
	for _, name := range q.indexed.files {
		q.indexed.has[name] = true
	}
	return &q.indexed
}

// ofKind lists the files whose names match, without the tests.
func (index *fileIndex) ofKind(kind *regexp.Regexp) []string {
	names, listed := index.byKind[kind]
	if listed {
		return names
	}

	for _, name := range index.files {
		if len(names) < maxSearchedFiles && kind.MatchString(name) && !testName.MatchString(index.root.InApp(name)) {
			names = append(names, name)
		}
	}
	index.byKind[kind] = names
	return names
}

// read returns a file of the project, from the cache unless it has changed.
func (q *query) read(name string) *file {
	if q.root.Dir == "" {
		return nil
	}
	stamp := q.root.Stamp(name)
	if known := q.files.values[name]; known != nil && known.stamp == stamp && stamp.Size > 0 {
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

	var files []*file
	bytes := 0
	for _, name := range q.index().ofKind(kind) {
		if bytes > maxSearchedBytes || q.ctx.Err() != nil {
			break
		}
		if f := q.read(name); f != nil && len(f.text) <= maxSearchedFileSize {
			files = append(files, f)
			bytes += len(f.text)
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

// importEndings are what a bundler tries after an import's path.
var importEndings = []string{"", ".tsx", ".ts", ".jsx", ".js", "/index.tsx", "/index.ts", "/index.jsx", "/index.js"}

func (q *query) imported(from *file, specifier string) *file {
	if q.root.Dir == "" {
		return nil
	}
	for _, stem := range importStems(path.Dir(from.name), specifier) {
		for _, ending := range importEndings {
			if q.index().has[stem+ending] {
				return q.read(stem + ending)
			}
		}
	}
	return nil
}

// importStems reads no bundler's settings: an alias is taken to stand for the folder that is nearest to the importer.
func importStems(folder, specifier string) []string {
	if strings.HasPrefix(specifier, ".") {
		return []string{path.Join(folder, specifier)}
	}

	var stems []string
	rest := importAlias.ReplaceAllString(specifier, "")
	for {
		stems = append(stems, path.Join(folder, rest), path.Join(folder, "lib", rest))
		if folder == path.Dir(folder) {
			return stems
		}
		folder = path.Dir(folder)
	}
}
