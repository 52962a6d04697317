// Package accepted reads and writes the file of the issues that do not fail an audit.
//
// It is JSON in which people may write why they accept an issue. Writing it again keeps each comment with its line.
package accepted

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"sightline/internal/base/fault"
	"sightline/internal/base/userfile"
)

// File holds the keys of each page's accepted issues. The zero value is an empty one.
type File struct {
	Pages map[string][]string

	top      comment
	footer   []string
	comments map[line]comment
}

// line names a page's line in the file, or with a key that issue's.
type line struct{ page, key string }

// comment is what stands on the lines above something, and after it on its own line.
type comment struct {
	above []string
	after string
}

// Read reads a file, which may have comments and trailing commas.
func Read(path string) (File, error) {
	text, err := userfile.ReadText(path)
	if err != nil {
		return File{}, err
	}
	return parse(path, text)
}

func parse(name, text string) (File, error) {
	var file File
	if strings.TrimSpace(text) == "" {
		return file, nil
	}
	tree, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return file, fault.New(fault.Invalid, "%s is not the JSON that was expected: %v", name, err)
	}

	plain := tree.Clone()
	plain.Standardize()
	if err := userfile.DecodeJSON(name, plain.Pack(), &file.Pages); err != nil {
		return File{}, err
	}
	file.readComments(tree)
	return file, nil
}

// commentReader goes through the gaps between a file's lines, in order.
type commentReader struct {
	comments map[line]comment
	last     *line
	// waiting are comments on lines of their own, which belong to the next line.
	waiting []string
}

func (r *commentReader) gap(extras ...hujson.Extra) {
	for _, extra := range extras {
		lines := strings.Split(string(extra), "\n")
		// The first of several lines may open a block comment, which stays in one piece.
		sameLine := strings.TrimSpace(lines[0])
		isWhole := strings.HasPrefix(sameLine, "//") || strings.HasSuffix(sameLine, "*/")
		if r.last != nil && isWhole && len(r.waiting) == 0 {
			own := r.comments[*r.last]
			own.after = strings.TrimSpace(own.after + " " + sameLine)
			r.comments[*r.last] = own
			lines = lines[1:]
		}
		for _, text := range lines {
			if trimmed := strings.TrimSpace(text); trimmed != "" {
				r.waiting = append(r.waiting, trimmed)
			}
		}
	}
}

func (r *commentReader) reach(at line) {
	r.comments[at] = comment{above: r.waiting}
	r.waiting = nil
	r.last = &at
}

func (f *File) readComments(tree hujson.Value) {
	reader := commentReader{comments: map[line]comment{}}
	reader.gap(tree.BeforeExtra)
	f.top.above = reader.waiting
	reader.waiting = nil

	pages, isObject := tree.Value.(*hujson.Object)
	if !isObject {
		return
	}
	for _, member := range pages.Members {
		page := textOf(member.Name)
		reader.gap(member.Name.BeforeExtra)
		reader.reach(line{page: page})
		reader.gap(member.Name.AfterExtra, member.Value.BeforeExtra)
		if keys, isArray := member.Value.Value.(*hujson.Array); isArray {
			for _, key := range keys.Elements {
				reader.gap(key.BeforeExtra)
				reader.reach(line{page: page, key: textOf(key)})
				reader.gap(key.AfterExtra)
			}
			reader.gap(keys.AfterExtra)
		}
		reader.gap(member.Value.AfterExtra)
	}
	reader.gap(pages.AfterExtra, tree.AfterExtra)
	f.footer = reader.waiting
	f.comments = reader.comments
}

func textOf(value hujson.Value) string {
	literal, _ := value.Value.(hujson.Literal)
	return literal.String()
}

// keysOf gives a page's keys sorted, each once.
func (f File) keysOf(page string) []string {
	return slices.Compact(slices.Sorted(slices.Values(f.Pages[page])))
}

// Count is the number of accepted issues.
func (f File) Count() int {
	count := 0
	for page := range f.Pages {
		count += len(f.keysOf(page))
	}
	return count
}

// Write saves the file with everything sorted, so that a change shows as a small diff.
func (f File) Write(path string) error { return userfile.Write(path, f.encode()) }

func (f File) encode() []byte {
	pages := slices.Sorted(maps.Keys(f.Pages))
	pages = slices.DeleteFunc(pages, func(page string) bool { return len(f.Pages[page]) == 0 })

	var out bytes.Buffer
	f.top.write(&out, "", "{")
	for i, page := range pages {
		f.comments[line{page: page}].write(&out, "  ", quoted(page)+": [")
		keys := f.keysOf(page)
		for n, key := range keys {
			f.comments[line{page: page, key: key}].write(&out, "    ", quoted(key)+commaAfter(n, keys))
		}
		out.WriteString("  ]" + commaAfter(i, pages) + "\n")
	}
	comment{above: f.footer}.write(&out, "", "}")
	return out.Bytes()
}

func (c comment) write(out *bytes.Buffer, indent, text string) {
	for _, above := range c.above {
		out.WriteString(indent + above + "\n")
	}
	out.WriteString(strings.TrimRight(indent+text+" "+c.after, " ") + "\n")
}

func quoted(text string) string { return string(hujson.String(text)) }

func commaAfter(index int, items []string) string {
	if index == len(items)-1 {
		return ""
	}
	return ","
}
