package source

import (
	"regexp"
	"slices"
	"strings"

	"sightline/internal/page/source/markup"
)

// column is the table column that holds an element, as shape.js describes it.
type column struct {
	Header string `json:"header"`
	// Keys are names that the table's library has for it.
	Keys  []string `json:"keys"`
	Index int      `json:"index"`
	Count int      `json:"count"`
}

var (
	tableName = regexp.MustCompile(`(?i)table$|grid|table-?v\d$`)
	// A cell that is written once for all columns.
	anyCell   = regexp.MustCompile(`(?i)flexRender|render\(|renderCell|\b(?:col|column|cell|header|headCell)[.\[]`)
	rowPrefix = regexp.MustCompile(`^[^_]*\d_`)
)

// column is nil for an element that is in no table.
func (s *Subject) column() *column {
	var c *column
	if s.up > 0 || s.element.Document.Call(s.ctx, &c, "shape.column", s.element.Ref) != nil || c == nil {
		return nil
	}
	for _, key := range s.hints.Keys {
		c.Keys = append(c.Keys, key, rowPrefix.ReplaceAllString(key, ""))
	}
	return c
}

// settleByColumn chooses among equal tags in the slots of a table's columns.
func (s *Subject) settleByColumn(found Location) Location {
	c := s.column()
	if c == nil {
		return found
	}
	for _, site := range found.Candidates {
		at, ok := s.placeOf(site)
		if !ok {
			continue
		}
		for outer := markup.At(at.tags(), at.text, at.offset); outer != nil && outer.Parent != nil; outer = outer.Parent {
			if c.amongTags(outer.Parent) == outer {
				site.Component = found.Component
				found.Site, found.Confidence, found.Candidates = site, Matched, nil
				return found
			}
		}
	}
	return found
}

// columnOf finds where a table's column is defined, for an element whose own place serves every column.
// The trail begins at that place.
func (s *Subject) columnOf(trail []written) (place, bool) {
	w := trail[0]
	wholeTable := tableName.MatchString(w.tag.Name) && w.tag.Name != "table"
	if !wholeTable && (len(w.tag.Texts) > 0 || !anyCell.MatchString(w.inner())) {
		return place{}, false
	}
	c := s.column()
	if c == nil {
		return place{}, false
	}
	var files []*file
	for _, outer := range trail {
		if tag := c.amongTags(outer.tag); tag != nil {
			return place{outer.file, tag.Start}, true
		}
		files = append(files, outer.file)
	}
	for _, f := range s.withImports(files...) {
		if offset, ok := c.amongSettings(f.text); ok {
			return place{f, offset}, true
		}
	}
	return place{}, false
}

func (c *column) hasKey(key string) bool {
	return key != "" && (slices.Contains(c.Keys, key) || sameName(key, c.Header))
}

// amongTags finds the column among tags such as <el-table-column> and <Column>.
func (c *column) amongTags(table *markup.Tag) *markup.Tag {
	isColumn := func(tag *markup.Tag) bool { return strings.HasSuffix(strings.ToLower(tag.Name), "column") }
	columns := slices.DeleteFunc(
		table.Inside(),
		func(tag *markup.Tag) bool { return !isColumn(tag) || slices.ContainsFunc(tag.Children, isColumn) },
	)
	named := slices.DeleteFunc(slices.Clone(columns), func(tag *markup.Tag) bool {
		given := tag.Attributes
		byHeader := c.Header != "" &&
			slices.Contains([]string{given["label"], given["header"], given["title"]}, c.Header)
		return !byHeader &&
			!slices.ContainsFunc(
				[]string{given["prop"], given["field"], given["dataIndex"], given["data-index"]},
				c.hasKey,
			)
	})
	switch {
	case len(named) == 1:
		return named[0]
	case len(columns) == c.Count && c.Index >= 0:
		return columns[c.Index]
	case len(columns) == 1: // in a loop
		return columns[0]
	}
	return nil
}

var columnSetting = regexp.MustCompile(
	`\b(accessorKey|accessor|dataIndex|dataKey|field|prop|header|Header|headerName|title|label|id|key)\s*[:(]\s*["']([^"'\n]+)["']`,
)

// amongSettings finds the column in a list of objects, as TanStack Table, Ant Design, MUI and AG Grid take them.
func (c *column) amongSettings(code string) (offset int, ok bool) {
	// From the surest kind of name to the least sure.
	var byAccessor, byHeader, byID []int
	for _, found := range columnSetting.FindAllStringSubmatchIndex(code, -1) {
		switch name, value := code[found[2]:found[3]], code[found[4]:found[5]]; name {
		case "header", "Header", "headerName", "title", "label":
			if value == c.Header {
				byHeader = append(byHeader, found[0])
			}
		case "id", "key":
			if c.hasKey(value) {
				byID = append(byID, found[0])
			}
		default:
			if c.hasKey(value) {
				byAccessor = append(byAccessor, found[0])
			}
		}
	}
	if columnList.MatchString(code) {
		for _, offsets := range [][]int{byAccessor, byHeader, byID} {
			if len(offsets) == 1 {
				return offsets[0], true
			}
		}
	}
	return 0, false
}

var columnList = regexp.MustCompile(`(?i)(?:col|head)\w*\s*(?::[^=\n]*)?[=:]|createColumnHelper|ColumnDef`)
