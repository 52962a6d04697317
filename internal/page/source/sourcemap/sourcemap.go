// Package sourcemap reads source maps (ECMA-426), index maps included. The maps come from pages, so any may be malformed.
package sourcemap

import (
	"bytes"
	"errors"
	"sort"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Source is one original file of a map.
type Source struct {
	Name string
	// Content is nil when the map does not carry it.
	Content *string
}

// Position is a place in an original file. Line and Column count from 0, and Column in UTF-16 units.
type Position struct {
	Source       *Source
	Line, Column int
}

// Map is a parsed source map. It is safe for concurrent use.
type Map struct {
	sections []*section
}

type section struct {
	line, column int
	sources      []*Source
	// Most maps are only asked for their sources, so mappings are decoded at the first look-up.
	lines func() [][]segment
}

type segment struct{ generated, source, line, column int32 }

type document struct {
	Version        int       `json:"version"`
	SourceRoot     string    `json:"sourceRoot"`
	Sources        []string  `json:"sources"`
	SourcesContent []*string `json:"sourcesContent"`
	Mappings       string    `json:"mappings"`
	Sections       []struct {
		Offset struct {
			Line   int `json:"line"`
			Column int `json:"column"`
		} `json:"offset"`
		Map document `json:"map"`
	} `json:"sections"`
}

// Parse reads a map.
func Parse(data []byte) (*Map, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.HasPrefix(data, []byte(")]}'")) { // a guard against being run as a script
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var d document
	if err := json.Unmarshal(
		data,
		&d,
		jsontext.AllowInvalidUTF8(true),
		jsontext.AllowDuplicateNames(true),
	); err != nil {
		return nil, err
	} else if d.Version != 3 {
		return nil, errors.New("not a version 3 source map")
	}
	m := &Map{}
	if d.Sections == nil {
		m.sections = append(m.sections, newSection(d, 0, 0))
	}
	for _, s := range d.Sections {
		m.sections = append(m.sections, newSection(s.Map, s.Offset.Line, s.Offset.Column))
	}
	return m, nil
}

func newSection(d document, line, column int) *section {
	s := &section{line: line, column: column, lines: sync.OnceValue(func() [][]segment { return decode(d.Mappings) })}
	for i, name := range d.Sources {
		source := &Source{Name: name}
		if d.SourceRoot != "" {
			source.Name = strings.TrimSuffix(d.SourceRoot, "/") + "/" + name
		}
		if i < len(d.SourcesContent) {
			source.Content = d.SourcesContent[i]
		}
		s.sources = append(s.sources, source)
	}
	return s
}

// Sources lists the original files.
func (m *Map) Sources() []*Source {
	var all []*Source
	for _, s := range m.sections {
		all = append(all, s.sources...)
	}
	return all
}

// Find maps a generated position. It never looks at another line: a guess would be worse than no answer.
func (m *Map) Find(line, column int) (Position, bool) {
	i := sort.Search(len(m.sections), func(i int) bool {
		return m.sections[i].line > line || m.sections[i].line == line && m.sections[i].column > column
	})
	if i == 0 {
		return Position{}, false
	}
	s := m.sections[i-1]
	line -= s.line
	if line == 0 {
		column -= s.column
	}
	if line < 0 || line >= len(s.lines()) {
		return Position{}, false
	}
	segments := s.lines()[line]
	j := sort.Search(len(segments), func(j int) bool { return int(segments[j].generated) > column })
	if j == 0 {
		return Position{}, false
	}
	found := segments[j-1]
	if found.source < 0 || int(found.source) >= len(s.sources) || found.line < 0 || found.column < 0 {
		return Position{}, false
	}
	return Position{s.sources[found.source], int(found.line), int(found.column)}, true
}

const (
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	// With these, a map of nothing but separators cannot take much more memory than its own size.
	maxLines, maxSegments = 1 << 20, 1 << 22
)

// decode stops at the first malformed digit, and keeps the lines before it.
func decode(mappings string) [][]segment {
	var lines [][]segment
	var state [5]int32
	count := 0
	for line := range strings.SplitSeq(mappings, ";") {
		var segments []segment
		state[0] = 0
		for text := range strings.SplitSeq(line, ",") {
			fields, ok := addFields(text, &state)
			count++
			if !ok || count > maxSegments || len(lines) > maxLines {
				return lines
			} else if fields >= 4 {
				segments = append(segments, segment{state[0], state[1], state[2], state[3]})
			} else if fields > 0 {
				segments = append(segments, segment{generated: state[0], source: -1})
			}
		}
		sort.SliceStable(segments, func(a, b int) bool { return segments[a].generated < segments[b].generated })
		lines = append(lines, segments)
	}
	return lines
}

// addFields adds the base64 VLQ deltas of one segment to state.
func addFields(text string, state *[5]int32) (fields int, ok bool) {
	value, shift := int64(0), 0
	for i := range len(text) {
		digit := strings.IndexByte(base64Digits, text[i])
		if digit < 0 || shift > 30 || fields == len(state) {
			return fields, false
		}
		value, shift = value|int64(digit&31)<<shift, shift+5
		if digit&32 == 0 {
			state[fields] += int32(value >> 1 * (1 - 2*(value&1)))
			fields, value, shift = fields+1, 0, 0
		}
	}
	return fields, shift == 0
}
