package source

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"sightline/internal/base/scrub"
	"sightline/internal/page/source/cssfile"
	"sightline/internal/page/source/markup"
	"sightline/internal/page/source/project"
)

const maxCachedBytes = 24 << 20

// file is one version of a source file, parsed on demand.
type file struct {
	name, text string
	// onDisk is false unless the page is known to run the text that is on disk.
	onDisk bool
	// stamp tells whether the file on disk is still this one. It is set only by read.
	stamp    project.Stamp
	tags     func() []*markup.Tag
	template func() []*markup.Tag
	tree     func() []*markup.Tag
	rules    func() []*cssfile.Rule
}

func (r *Resolver) fileOf(name, text string, onDisk bool) *file {
	if known := r.files[name]; known != nil && known.text == text && known.onDisk == onDisk {
		return known
	}
	r.fileBytes += len(text)
	if r.files == nil || r.fileBytes > maxCachedBytes {
		r.files, r.fileBytes = map[string]*file{}, len(text)
	}
	r.files[name] = &file{
		name: name, text: text, onDisk: onDisk,
		tags:     sync.OnceValue(func() []*markup.Tag { return markup.Scan(name, text) }),
		template: sync.OnceValue(func() []*markup.Tag { return markup.ScanTemplate(name, text) }),
		tree:     sync.OnceValue(func() []*markup.Tag { return markup.ParseHTML(text) }),
		rules:    sync.OnceValue(func() []*cssfile.Rule { return cssfile.Parse(name, text) }),
	}
	return r.files[name]
}

// unconfirmed is the same file, for places in it that must not be called exact.
func (f *file) unconfirmed() *file {
	doubted := *f
	doubted.onDisk = false
	return &doubted
}

// place is a byte offset in a file.
type place struct {
	*file
	offset int
}

// offsetOf turns a line and a UTF-16 column, both from 0, into a byte offset.
func offsetOf(text string, line, column int) (int, bool) {
	offset := 0
	for range line {
		next := strings.IndexByte(text[offset:], '\n')
		if next < 0 {
			return 0, false
		}
		offset += next + 1
	}
	for column > 0 && offset < len(text) && text[offset] != '\n' {
		r, size := utf8.DecodeRuneInString(text[offset:])
		offset, column = offset+size, column-utf16.RuneLen(r)
	}
	return offset, line >= 0 && column <= 0
}

func (p place) site() Site {
	before := p.text[:p.offset]
	return Site{
		File:   scrub.Line(p.name, 500),
		Line:   strings.Count(before, "\n") + 1,
		Column: utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1,
	}
}

// placeOf is the inverse of site.
func (q *query) placeOf(site Site) (place, bool) {
	f := q.files[site.File]
	if f == nil {
		f = q.read(site.File)
	}
	if f == nil || site.Line == 0 {
		return place{}, false
	}
	offset, ok := offsetOf(f.text, site.Line-1, 0)
	for column := 1; column < site.Column; column++ {
		_, size := utf8.DecodeRuneInString(f.text[offset:])
		offset += size
	}
	return place{f, offset}, ok
}

var (
	bundlerPrefix = regexp.MustCompile(
		`^(?:webpack(?:-internal)?://[^/]*/(?:\([\w-]+\)/)?|turbopack:///?(?:\[project\]/)?|\[project\]/|rsc://React/\w+/|about://React/\w+/)`,
	)
	drivePath = regexp.MustCompile(`^/[A-Za-z]:/`)
	library   = regexp.MustCompile(
		`node_modules|\.min\.js$|/\.vite/|/vite/deps/|^/@(?:vite|id|react-refresh|solid-refresh)|^(?:webpack|\(webpack\))/|\[turbopack\]`,
	)
)

// pathOf reduces the name that a bundler, a map or a server gives a file to a path. base is the address of what named it.
func pathOf(name, base string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if bare := bundlerPrefix.ReplaceAllString(name, ""); bare != name {
		name, base = bare, ""
	}
	name, _, _ = strings.Cut(name, "?")
	if parsed, err := url.Parse(name); err == nil && len(parsed.Scheme) > 1 {
		name = parsed.Path
	} else if from, err := url.Parse(base); err == nil && from.Path != "" && !path.IsAbs(name) && !drivePath.MatchString("/"+name) {
		name = path.Join(path.Dir(from.Path), name)
	}
	name = strings.TrimPrefix(name, "/@fs")
	if drivePath.MatchString(name) {
		name = name[1:]
	}
	return path.Clean(name)
}

// open finds the project's file for a path. When the page has a copy of the text, fresh says whether the two agree.
func (q *query) open(name string, copied *string) (f *file, fresh bool) {
	if library.MatchString(name) {
		return nil, false
	}
	key := openedKey{name, copied}
	if known := q.opened[key]; known != nil {
		return known, true
	}
	f, fresh = q.find(name, copied)
	if fresh {
		q.opened[key] = f
	}
	return f, fresh
}

type openedKey struct {
	name   string
	copied *string
}

func (q *query) find(name string, copied *string) (f *file, fresh bool) {
	if q.root.Dir == "" {
		q.root, _ = q.Projects.NotePath(q.address, name)
	}
	if q.root.Dir == "" {
		return q.openCopy(name, copied)
	}
	agrees := func(text string) bool {
		return copied == nil || *copied == text || rewritten(*copied, text)
	}
	for _, guess := range q.root.Guesses(name) {
		if q.root.IsGenerated(guess) && q.root.Stamp(guess).Size > 0 {
			return nil, false
		}
		if text, ok := q.root.Read(guess); ok && agrees(text) {
			return q.fileOf(guess, text, true), true
		} else if ok && f == nil {
			f = q.fileOf(guess, text, true)
		}
	}
	// The app may be built in a subfolder, or in a container. Without a copy to compare, the path must be the only one that fits.
	namesakes := slices.DeleteFunc(slices.Clone(q.index().files), func(known string) bool {
		suffix := strings.HasSuffix("/"+known, "/"+strings.TrimLeft(name, "./")) ||
			strings.Contains(known, "/") && strings.HasSuffix(name, "/"+known)
		return path.Base(known) != path.Base(name) || copied == nil && !suffix
	})
	for _, known := range namesakes[:min(len(namesakes), 50)] {
		if text, ok := q.root.Read(known); ok && agrees(text) && (copied != nil || len(namesakes) == 1) {
			return q.fileOf(known, text, true), true
		} else if ok && f == nil && copied != nil && isEditOf(*copied, text) {
			f = q.fileOf(known, text, true)
		}
	}
	q.outside, q.unusable = q.outside || f == nil, q.unusable || f != nil
	return f, false
}

// openCopy stands in for a file when no project is known, as on a remote service.
func (q *query) openCopy(name string, copied *string) (*file, bool) {
	name = strings.TrimPrefix(name, "/")
	if copied == nil || strings.HasPrefix(name, "..") {
		return nil, false
	}
	return q.fileOf(name, project.Normalize(*copied), false), true
}
