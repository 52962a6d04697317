package source

import (
	"regexp"
	"slices"
	"strings"

	"sightline/internal/inpage"
	"sightline/internal/page/source/markup"
)

var jsColumn = inpage.Func1[int, *column]("shape.column")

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
	if s.up > 0 {
		return nil
	}
	c, err := jsColumn(s.ctx, s.Element.Document, s.Element.Ref)
	if !s.could("the element's column", err) || c == nil {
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
		if !ok || !c.holds(at.tag()) {
			continue
		}
		site.Component = found.Component
		found.Site = site
		found.Confidence = Matched
		found.Candidates = nil
		break
	}
	return found
}

// holds reports a tag that is the column's own, or lies in that.
func (c *column) holds(tag *markup.Tag) bool {
	for ; tag != nil && tag.Parent != nil; tag = tag.Parent {
		if c.amongTags(tag.Parent) == tag {
			return true
		}
	}
	return false
}

// columnOf finds where a table's column is defined, for an element whose own place serves every column.
// The trail begins at that place.
func (s *Subject) columnOf(trail []written) (place, bool) {
	w := trail[0]
	wholeTable := tableName.MatchString(w.tag.Name) && w.tag.Name != "table"
	isAnyCell := len(w.tag.Texts) == 0 && anyCell.MatchString(w.inner())
	if !wholeTable && !isAnyCell {
		return place{}, false
	}
	c := s.column()
	if c == nil {
		return place{}, false
	}

	var files []*file
	for _, outer := range trail {
		if tag := c.amongTags(outer.tag); tag != nil {
			return outer.placeAt(tag.Start), true
		}
		files = append(files, outer.file)
	}
	for _, f := range s.withImports(files...) {
		if offset, ok := c.amongSettings(f.text); ok {
			return f.placeAt(offset), true
		}
	}
	return place{}, false
}

func (c *column) hasKey(key string) bool {
	return key != "" && (slices.Contains(c.Keys, key) || sameName(key, c.Header))
}

// amongTags finds the column among tags such as <el-table-column> and <Column>.
func (c *column) amongTags(table *markup.Tag) *markup.Tag {
	var columns, named []*markup.Tag
	for _, tag := range table.Inside() {
		isGroup := slices.ContainsFunc(tag.Children, isColumnTag)
		if !isColumnTag(tag) || isGroup {
			continue
		}
		columns = append(columns, tag)
		if c.isNamedBy(tag.Attributes) {
			named = append(named, tag)
		}
	}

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

func isColumnTag(tag *markup.Tag) bool { return strings.HasSuffix(strings.ToLower(tag.Name), "column") }

func (c *column) isNamedBy(attributes map[string]string) bool {
	headers := []string{attributes["label"], attributes["header"], attributes["title"]}
	if c.Header != "" && slices.Contains(headers, c.Header) {
		return true
	}
	keys := []string{attributes["prop"], attributes["field"], attributes["dataIndex"], attributes["data-index"]}
	return slices.ContainsFunc(keys, c.hasKey)
}

var (
	// columnSetting captures the name and the value of a setting that may name a column.
	columnSetting = regexp.MustCompile(
		`\b(accessorKey|accessor|dataIndex|dataKey|field|prop|header|Header|headerName|title|label|id|key)` +
			`\s*[:(]\s*["']([^"'\n]+)["']`,
	)
	columnList = regexp.MustCompile(`(?i)(?:col|head)\w*\s*(?::[^=\n]*)?[=:]|createColumnHelper|ColumnDef`)
)

// amongSettings finds the column in a list of objects, as TanStack Table, Ant Design, MUI and AG Grid take them.
func (c *column) amongSettings(code string) (offset int, ok bool) {
	if !columnList.MatchString(code) {
		return 0, false
	}

	var byAccessor, byHeader, byID []int
	for _, found := range columnSetting.FindAllStringSubmatchIndex(code, -1) {
		start := found[0]
		name := code[found[2]:found[3]]
		value := code[found[4]:found[5]]
		switch name {
		case "header", "Header", "headerName", "title", "label":
			if value == c.Header {
				byHeader = append(byHeader, start)
			}
		case "id", "key":
			if c.hasKey(value) {
				byID = append(byID, start)
			}
		default:
			if c.hasKey(value) {
				byAccessor = append(byAccessor, start)
			}
		}
	}

	// From the surest kind of name to the least sure.
	for _, offsets := range [][]int{byAccessor, byHeader, byID} {
		if len(offsets) == 1 {
			return offsets[0], true
		}
	}
	return 0, false
}
