package source

import (
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"sightline/internal/base/scrub"
	"sightline/internal/page/source/cssfile"
	"sightline/internal/page/source/markup"
	"sightline/internal/page/source/project"
)

// file is one version of a source file, parsed on demand.
type file struct {
	name, text string
	// onDisk is false unless the page is known to run the text that is on disk.
	onDisk bool
	// stamp tells whether the file on disk is still this one. It is set only by read.
	stamp project.Stamp

	// tags reads it as a component or a script, template as a server's template, and tree as a browser reads HTML.
	tags     func() []*markup.Tag
	template func() []*markup.Tag
	tree     func() []*markup.Tag
	rules    func() []*cssfile.Rule
}

func (r *Resolver) fileOf(name, text string, onDisk bool) *file {
	known := r.files.values[name]
	if known != nil && known.text == text && known.onDisk == onDisk {
		return known
	}

	f := &file{
		name:     name,
		text:     text,
		onDisk:   onDisk,
		tags:     sync.OnceValue(func() []*markup.Tag { return markup.Scan(name, text) }),
		template: sync.OnceValue(func() []*markup.Tag { return markup.ScanTemplate(name, text) }),
		tree:     sync.OnceValue(func() []*markup.Tag { return markup.ParseHTML(text) }),
		rules:    sync.OnceValue(func() []*cssfile.Rule { return cssfile.Parse(name, text) }),
	}
	r.files.put(name, f, len(text))
	return f
}

// writtenTags reads a template as a template, and any other file as tags does.
func (f *file) writtenTags() []*markup.Tag {
	if isTemplateName(f.name) {
		return f.template()
	}
	return f.tags()
}

// unconfirmed is the same file, for places in it that must not be called exact.
func (f *file) unconfirmed() *file {
	doubted := *f
	doubted.onDisk = false
	return &doubted
}

// confidence is that of a place in the file which a claim led to.
func (f *file) confidence() string {
	if f.onDisk {
		return Exact
	}
	return Matched
}

// site is the file with no line.
func (f *file) site() Site { return Site{File: scrub.Line(f.name, 500)} }

func (f *file) placeAt(offset int) place { return place{file: f, offset: offset} }

// atPosition is the place of a line and a UTF-16 column, both from 0.
func (f *file) atPosition(line, column int) (place, bool) {
	offset, ok := offsetOf(f.text, line, column)
	return f.placeAt(offset), ok
}

// within finds an offset of a served text, if the file holds that text exactly once.
func (f *file) within(served string, offset int) (place, bool) {
	if strings.Count(f.text, served) != 1 {
		return place{}, false
	}
	return f.placeAt(strings.Index(f.text, served) + offset), true
}

// place is a byte offset in a file.
type place struct {
	*file
	offset int
}

func (p place) lineStart() int { return strings.LastIndexByte(p.text[:p.offset], '\n') + 1 }

// line is the whole line that holds the place.
func (p place) line() string { return p.placeAt(p.lineStart()).restOfLine() }

func (p place) restOfLine() string {
	line, _, _ := strings.Cut(p.text[p.offset:], "\n")
	return line
}

// ahead is the text that follows the place, up to a number of bytes.
func (p place) ahead(bytes int) string { return p.text[p.offset:min(len(p.text), p.offset+bytes)] }

// tag is the one that begins at the place, or nil.
func (p place) tag() *markup.Tag { return markup.At(p.tags(), p.text, p.offset) }

func (p place) site() Site {
	site := p.file.site()
	site.Line = strings.Count(p.text[:p.offset], "\n") + 1
	site.Column = utf8.RuneCountInString(p.text[p.lineStart():p.offset]) + 1
	return site
}

// placeOf is the inverse of site.
func (q *query) placeOf(site Site) (place, bool) {
	if site.Line == 0 {
		return place{}, false
	}
	f := q.files.values[site.File]
	if f == nil {
		f = q.read(site.File)
	}
	if f == nil {
		return place{}, false
	}

	at, ok := f.atPosition(site.Line-1, 0)
	for range site.Column - 1 {
		_, size := utf8.DecodeRuneInString(f.text[at.offset:])
		at.offset += size
	}
	return at, ok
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
		offset += size
		column -= utf16.RuneLen(r)
	}
	return offset, line >= 0 && column <= 0
}

func onlyOne(found []place) (place, bool) {
	if len(found) != 1 {
		return place{}, false
	}
	return found[0], true
}

// leaders keeps the values that share the highest score. The zero value is ready.
type leaders[T any] struct {
	values []T
	score  int
}

func (l *leaders[T]) offer(value T, score int) {
	if l.values == nil || score > l.score {
		*l = leaders[T]{score: score}
	}
	if score == l.score {
		l.values = append(l.values, value)
	}
}

// occurrences lists the offsets at which a text stands in code.
func occurrences(code, text string) []int {
	var offsets []int
	for from := 0; text != ""; {
		i := strings.Index(code[from:], text)
		if i < 0 {
			break
		}
		offsets = append(offsets, from+i)
		from += i + len(text)
	}
	return offsets
}
