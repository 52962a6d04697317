package preview

import (
	"encoding/csv"
	"io"
	"regexp"
	"slices"
	"strings"
)

var (
	// nameForm is what follows a separator and could not be a part of the address before it.
	nameForm = regexp.MustCompile(`^\p{Lu}[^=/?&]*$|\s`)
	// wordForm could be either.
	wordForm = regexp.MustCompile(`^\pL[\pL-]+$`)
)

// table is a list as a spreadsheet saves it.
type table struct {
	name      string
	separator rune
	// head is the row above the first that has an address. It may be empty, or a title.
	head row
	rows []row
}

type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) hasAddress() bool { return slices.ContainsFunc(r.cells, addressForm.MatchString) }

// parseTable gives nothing for a text that is no table with this separator.
func parseTable(name, text string, separator rune) ([]Entry, error) {
	rows, err := readRows(text, separator)
	if err != nil {
		return nil, invalid("%s cannot be read: %v", name, err)
	}
	first := slices.IndexFunc(rows, row.hasAddress)
	if first < 0 {
		return nil, nil
	}
	t := table{name: name, separator: separator, rows: rows[first:]}
	if first > 0 {
		t.head = rows[first-1]
	}

	addresses, isHeaded := t.addressColumn()
	if !isHeaded {
		isTable, err := t.isTable(addresses)
		if !isTable {
			return nil, err
		}
	}
	return t.entries(addresses, t.nameColumn(addresses))
}

// readRows leaves out the empty rows, and the empty cells at a row's end.
func readRows(text string, separator rune) ([]row, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.Comment = '#'
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = separator != '\t'

	var rows []row
	for {
		cells, err := reader.Read()
		if err == io.EOF {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}

		used := 0
		for i := range cells {
			cells[i] = strings.Trim(cells[i], padding)
			if cells[i] != "" {
				used = i + 1
			}
		}
		if used > 0 {
			line, _ := reader.FieldPos(0)
			rows = append(rows, row{line: line, cells: cells[:used]})
		}
	}
}

// addressColumn is the first whose heading says so, or else the first that holds an address.
func (t table) addressColumn() (column int, isHeaded bool) {
	if t.hasColumnHeads() {
		for column, title := range t.head.cells {
			if addressHead.MatchString(title) && addressForm.MatchString(t.rows[0].cell(column)) {
				return column, true
			}
		}
	}
	return slices.IndexFunc(t.rows[0].cells, addressForm.MatchString), false
}

func (t table) hasColumnHeads() bool { return len(t.head.cells) > 1 }

// nameColumn is the one whose heading says so, or else the other of two. It is -1 if there is none.
func (t table) nameColumn(addresses int) int {
	for column, title := range t.head.cells {
		if title != t.head.cell(addresses) && nameHead.MatchString(title) {
			return column
		}
	}
	other := 1 - addresses
	if first := t.rows[0]; len(first.cells) == 2 && !addressForm.MatchString(first.cell(other)) {
		return other
	}
	return -1
}

// isTable judges rows that have no known heading. An address may hold a comma or a semicolon itself.
func (t table) isTable(addresses int) (bool, error) {
	var named, doubtful int
	for _, r := range t.rows {
		if len(r.cells) == 1 {
			continue
		}
		next := r.cell(addresses + 1)
		if r.hasSecondAddress(addresses) || strings.Contains(next, " #") {
			return false, nil
		}
		if addresses > 0 || t.separates(next) {
			named++
		} else if wordForm.MatchString(next) {
			doubtful++
		}
	}

	if named == 0 && doubtful > 1 && doubtful == len(t.rows) {
		return false, t.errUnclear(t.rows[0])
	}
	mostHaveNames := 2*(named+doubtful) > len(t.rows)
	return named > 0 && mostHaveNames, nil
}

func (r row) hasSecondAddress(addresses int) bool {
	for column, cell := range r.cells {
		if column != min(addresses, len(r.cells)-1) && strings.Contains(cell, "://") {
			return true
		}
	}
	return false
}

// separates reports whether the separator before a cell surely ends the address.
func (t table) separates(cell string) bool {
	if t.hasColumnHeads() || t.separator == '\t' || nameForm.MatchString(cell) {
		return true
	}
	// Addresses often list words with commas, and seldom with anything else.
	return t.separator != ',' && wordForm.MatchString(cell)
}

func (t table) entries(addresses, names int) ([]Entry, error) {
	var entries []Entry
	for _, r := range t.rows {
		address := r.cell(addresses)
		if address == "" && !r.hasAddress() {
			continue
		}
		if address == "" || strings.ContainsAny(address, " \t") {
			return nil, t.errUnclear(r)
		}
		entries = append(entries, Entry{Address: address, Name: r.cell(names)})
	}
	return entries, nil
}

func (t table) errUnclear(r row) error {
	return errUnclear(t.name, r.line, strings.Join(r.cells, string(t.separator)))
}
