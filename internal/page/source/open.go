package source

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"

	"sightline/internal/page/source/project"
)

// This file finds the project's file for a name that the page gives.

const maxNamesakes = 50

var (
	bundlerPrefix = regexp.MustCompile(`^(?:` +
		`webpack(?:-internal)?://[^/]*/(?:\([\w-]+\)/)?|` +
		`turbopack:///?(?:\[project\]/)?|\[project\]/|` +
		`(?:rsc|about)://React/\w+/)`)
	drivePath = regexp.MustCompile(`^/[A-Za-z]:/`)
	library   = regexp.MustCompile(`node_modules|\.min\.js$|` +
		`/\.vite/|/vite/deps/|^/@(?:vite|id|react-refresh|solid-refresh)|` +
		`^(?:webpack|\(webpack\))/|\[turbopack\]`)
)

func isLibrary(address string) bool { return library.MatchString(pathOf(address, "")) }

// pathOf reduces the name that a bundler, a map or a server gives a file to a path.
// base is the address of what named it.
func pathOf(name, base string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if prefix := bundlerPrefix.FindString(name); prefix != "" {
		name = strings.TrimPrefix(name, prefix)
		base = ""
	}
	name, _, _ = strings.Cut(name, "?")

	name = strings.TrimPrefix(resolvePath(name, base), "/@fs")
	if drivePath.MatchString(name) {
		name = name[1:]
	}
	return path.Clean(name)
}

func resolvePath(name, base string) string {
	// A scheme of one letter is a drive.
	if parsed, err := url.Parse(name); err == nil && len(parsed.Scheme) > 1 {
		return parsed.Path
	}
	if path.IsAbs(name) || drivePath.MatchString("/"+name) {
		return name
	}
	from, err := url.Parse(base)
	if err != nil || from.Path == "" {
		return name
	}
	return path.Join(path.Dir(from.Path), name)
}

type openedKey struct {
	name   string
	copied *string
}

// openNamed finds the project's file for a name, or gives nil.
func (q *query) openNamed(name string) *file {
	f, _ := q.open(pathOf(name, ""), nil)
	return f
}

// open finds the project's file for a path. When the page has a copy of the text, fresh says whether the two agree.
func (q *query) open(name string, copied *string) (f *file, fresh bool) {
	if library.MatchString(name) {
		return nil, false
	}
	key := openedKey{name: name, copied: copied}
	if known := q.opened[key]; known != nil {
		return known, true
	}

	f, fresh = q.find(name, copied)
	if fresh {
		q.opened[key] = f
	}
	return f, fresh
}

func agrees(copied *string, text string) bool {
	return copied == nil || *copied == text || rewritten(*copied, text)
}

func (q *query) find(name string, copied *string) (f *file, fresh bool) {
	if q.root.Dir == "" {
		q.root, _ = q.Projects.NotePath(q.address, name)
	}
	if q.root.Dir == "" {
		return q.openCopy(name, copied)
	}

	// edited is the file as it is now, where the page runs an older version.
	var edited *file
	for _, guess := range q.root.Guesses(name) {
		if q.root.IsGenerated(guess) && q.root.Stamp(guess).Size > 0 {
			return nil, false
		}
		text, ok := q.root.Read(guess)
		if ok && agrees(copied, text) {
			return q.fileOf(guess, text, true), true
		}
		if ok && edited == nil {
			edited = q.fileOf(guess, text, true)
		}
	}

	elsewhere, fresh := q.findNamesake(name, copied)
	if fresh {
		return elsewhere, true
	}
	edited = cmp.Or(edited, elsewhere)
	if edited == nil {
		q.outside = true
	} else {
		q.unusable = true
	}
	return edited, false
}

// findNamesake looks in other folders, since the app may be built in a subfolder, or in a container.
// Without a copy to compare, the path must be the only one that fits.
func (q *query) findNamesake(name string, copied *string) (f *file, fresh bool) {
	var namesakes []string
	for _, known := range q.index().files {
		if path.Base(known) == path.Base(name) && (copied != nil || endAlike(known, name)) {
			namesakes = append(namesakes, known)
		}
	}
	if copied == nil && len(namesakes) != 1 {
		return nil, false
	}

	var edited *file
	for _, known := range namesakes[:min(len(namesakes), maxNamesakes)] {
		text, ok := q.root.Read(known)
		if !ok {
			continue
		}
		if agrees(copied, text) {
			return q.fileOf(known, text, true), true
		}
		if edited == nil && isEditOf(*copied, text) {
			edited = q.fileOf(known, text, true)
		}
	}
	return edited, false
}

// endAlike reports whether one of a project's path and a page's name for a file is the end of the other.
func endAlike(known, name string) bool {
	if strings.HasSuffix("/"+known, "/"+strings.TrimLeft(name, "./")) {
		return true
	}
	return strings.Contains(known, "/") && strings.HasSuffix(name, "/"+known)
}

// openCopy stands in for a file when no project is known, as on a remote service.
func (q *query) openCopy(name string, copied *string) (*file, bool) {
	name = strings.TrimPrefix(name, "/")
	if copied == nil || strings.HasPrefix(name, "..") {
		return nil, false
	}
	return q.fileOf(name, project.Normalize(*copied), false), true
}

// servedFiles lists the files that a server may have answered an address with.
func (q *query) servedFiles(address string) []*file {
	// A guess that fails is no sign that the page comes from outside the project.
	wasOutside := q.outside
	defer func() { q.outside = wasOutside }()

	name := pathOf(address, "")
	var files []*file
	for _, candidate := range []string{name, name + "/index.html", name + ".html", "/index.html"} {
		if f := q.openNamed(candidate); f != nil {
			files = append(files, f)
		}
	}
	return files
}
