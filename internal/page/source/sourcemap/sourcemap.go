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

	"sightline/internal/base/userfile"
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
	data = bytes.TrimPrefix(data, []byte(userfile.BOM))
	if bytes.HasPrefix(data, []byte(")]}'")) { // a guard against being run as a script
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}

	var d document
	err := json.Unmarshal(data, &d, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return nil, err
	}
	if d.Version != 3 {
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
	next := sort.Search(len(m.sections), func(i int) bool {
		s := m.sections[i]
		return s.line > line || s.line == line && s.column > column
	})
	if next == 0 {
		return Position{}, false
	}

	s := m.sections[next-1]
	if line == s.line {
		column -= s.column
	}
	return s.find(line-s.line, column)
}

func (s *section) find(line, column int) (Position, bool) {
	if line < 0 || line >= len(s.lines()) {
		return Position{}, false
	}
	segments := s.lines()[line]
	next := sort.Search(len(segments), func(i int) bool { return int(segments[i].generated) > column })
	if next == 0 {
		return Position{}, false
	}

	found := segments[next-1]
	if min(found.source, found.line, found.column) < 0 || int(found.source) >= len(s.sources) {
		return Position{}, false
	}
	return Position{Source: s.sources[found.source], Line: int(found.line), Column: int(found.column)}, true
}

const (
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	// With these, a map of nothing but separators cannot take much more memory than its own size.
	maxLines    = 1 << 20
	maxSegments = 1 << 22
)

// decode stops at the first malformed digit, and keeps the lines before it.
func decode(mappings string) [][]segment {
	var lines [][]segment
	// Each field of a segment is given as its distance from that of the segment before.
	var current segment
	count := 0

	for line := range strings.SplitSeq(mappings, ";") {
		var segments []segment
		current.generated = 0
		for text := range strings.SplitSeq(line, ",") {
			deltas, fields, ok := readVLQs(text)
			count++
			if !ok || count > maxSegments || len(lines) > maxLines {
				return lines
			}

			current.generated += deltas[0]
			current.source += deltas[1]
			current.line += deltas[2]
			current.column += deltas[3]
			if fields >= 4 {
				segments = append(segments, current)
			} else if fields > 0 {
				segments = append(segments, segment{generated: current.generated, source: -1})
			}
		}
		sort.SliceStable(segments, func(a, b int) bool { return segments[a].generated < segments[b].generated })
		lines = append(lines, segments)
	}
	return lines
}

// readVLQs reads the numbers of one segment. Each digit holds five bits, and a sixth that says whether more follow.
func readVLQs(text string) (numbers [5]int32, count int, ok bool) {
	const valueBits, continues = 0b11111, 0b100000

	var value int64
	shift := 0
	for i := range len(text) {
		digit := strings.IndexByte(base64Digits, text[i])
		if digit < 0 || shift > 30 || count == len(numbers) {
			return numbers, count, false
		}
		value |= int64(digit&valueBits) << shift
		shift += 5
		if digit&continues != 0 {
			continue
		}

		// The lowest bit is the sign.
		numbers[count] = int32(value >> 1)
		if value&1 == 1 {
			numbers[count] = -numbers[count]
		}
		count++
		value, shift = 0, 0
	}
	return numbers, count, shift == 0
}
