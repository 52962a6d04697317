package preview

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sightline/internal/base/scrub"
)

const maxStem = 80

// Entry is one page of a list. Its Name may be empty.
type Entry struct{ Address, Name string }

var (
	// The heads of columns, in a list that was saved from a spreadsheet.
	addressHead = regexp.MustCompile(
		`(?i)^(?:(?:page|web|site)[ _-]?)?(?:urls?|address(?:es)?|links?|websites?|loc|href)$|^pages?$`,
	)
	nameHead    = regexp.MustCompile(`(?i)^(?:(?:page|file)[ _-]?)?(?:name|title|label)$|^page$`)
	addressForm = regexp.MustCompile(
		`(?i)^(?:[a-z]+://\S+|(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-f:]+\]|(?:[\w-]+)?:\d+)(?::\d+)?(?:[/?#]\S*)?|\.{0,2}/\S*\.html?)$`,
	)

	codeFence    = regexp.MustCompile("(?m)^```.*")
	trailingNote = regexp.MustCompile(`\s+#.*`)
	secondValue  = regexp.MustCompile(`(?i)\t|[ ,;"]https?://|",|^https?://\S*[,;|]\S* \S`)
	// What follows a separator and could not be a part of the address before it.
	nameForm  = regexp.MustCompile(`^\p{Lu}[^=/?&]*$|\s`)
	wordForm  = regexp.MustCompile(`^\pL[\pL-]+$`)
	notInName = regexp.MustCompile(`[^\pL\pM\pN.]+`)
)

const (
	padding    = " \t\u00a0\ufeff\u200b\x1a\"'<>"
	separators = "\t;,|"
)

// ParseList reads one address a line, or a table with a column of them. It skips blank lines, # comments, a title and a heading.
func ParseList(name, text string) (entries []Entry, err error) {
	text = codeFence.ReplaceAllString(text, "")
	for _, separator := range separators {
		if entries, err = parseTable(name, text, separator); entries != nil || err != nil {
			return entries, err
		}
	}
	lines := strings.Split(text, "\n")
	for number, line := range lines {
		lines[number] = strings.Trim(trailingNote.ReplaceAllString(line, ""), padding+",;")
	}
	head := slices.IndexFunc(lines, isHeading)
	if slices.ContainsFunc(lines[:head+1], addressForm.MatchString) {
		head = -1
	}
	for number, line := range lines {
		if line == "" || line[0] == '#' || number <= head {
			continue
		} else if query := strings.IndexAny(line+"?", "?#"); secondValue.MatchString(line[:query]) || strings.Contains(line, "\t") {
			return nil, unclear(name, number+1, line)
		}
		entries = append(entries, Entry{Address: line})
	}
	if entries == nil {
		return nil, invalid("%s lists no address; write one on each line", name)
	}
	return entries, nil
}

// isHeading reports a line such as url, or url,name.
func isHeading(line string) bool {
	cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators, r) })
	return slices.ContainsFunc(cells, addressHead.MatchString) && !slices.ContainsFunc(cells, addressForm.MatchString)
}

func unclear(name string, number int, line string) error {
	return invalid(
		"%s:%d: it is not clear which part of %s is the address; keep one address on each line, or put the heading url above their column",
		name,
		number,
		scrub.Quote(scrub.Clip(line, 80)),
	)
}

type row struct {
	line  int
	cells []string
}

// rowsOf leaves out the empty rows, and the empty cells at a row's end.
func rowsOf(text string, separator rune) (rows []row) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.Comment, reader.FieldsPerRecord, reader.LazyQuotes = separator, '#', -1, true
	reader.TrimLeadingSpace = separator != '\t'
	for cells, err := reader.Read(); err == nil; cells, err = reader.Read() {
		used := 0
		for i := range cells {
			if cells[i] = strings.Trim(cells[i], padding); cells[i] != "" {
				used = i + 1
			}
		}
		if line, _ := reader.FieldPos(0); used > 0 {
			rows = append(rows, row{line, cells[:used]})
		}
	}
	return rows
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) hasAddress() bool { return slices.ContainsFunc(r.cells, addressForm.MatchString) }

// parseTable gives nothing for a text that is no table with this separator.
func parseTable(name, text string, separator rune) (entries []Entry, err error) {
	rows := rowsOf(text, separator)
	first := slices.IndexFunc(rows, row.hasAddress)
	if first < 0 {
		return nil, nil
	}
	var head row
	if first > 0 {
		head = rows[first-1]
	}
	rows = rows[first:]
	addresses, headed := slices.IndexFunc(rows[0].cells, addressForm.MatchString), false
	for column, title := range head.cells {
		if len(head.cells) > 1 && addressHead.MatchString(title) && addressForm.MatchString(rows[0].cell(column)) &&
			!headed {
			addresses, headed = column, true
		}
	}
	names := slices.IndexFunc(
		head.cells,
		func(title string) bool { return title != head.cell(addresses) && nameHead.MatchString(title) },
	)
	if names < 0 && len(rows[0].cells) == 2 && !addressForm.MatchString(rows[0].cell(1-addresses)) {
		names = 1 - addresses
	}
	if !headed {
		if isTable, err := looksLikeTable(name, rows, separator, addresses, len(head.cells) > 1); !isTable {
			return nil, err
		}
	}
	for _, r := range rows {
		if address := r.cell(addresses); address != "" && !strings.ContainsAny(address, " \t") {
			entries = append(entries, Entry{address, r.cell(names)})
		} else if address != "" || r.hasAddress() {
			return nil, unclear(name, r.line, strings.Join(r.cells, string(separator)))
		}
	}
	return entries, nil
}

// looksLikeTable judges rows that have no known heading. An address may hold a comma or a semicolon itself.
func looksLikeTable(name string, rows []row, separator rune, addresses int, titled bool) (bool, error) {
	named, worded := 0, 0
	for _, r := range rows {
		others := slices.Delete(slices.Clone(r.cells), min(addresses, len(r.cells)-1), min(addresses+1, len(r.cells)))
		next := r.cell(addresses + 1)
		switch {
		case len(others) == 0:
		case slices.ContainsFunc(others, func(cell string) bool { return strings.Contains(cell, "://") }),
			strings.Contains(next, " #"):
			return false, nil
		case addresses > 0 || titled || separator == '\t' || nameForm.MatchString(next) || separator != ',' && wordForm.MatchString(next):
			named++
		case wordForm.MatchString(next):
			worded++
		}
	}
	if named == 0 && worded > 1 && worded == len(rows) {
		return false, unclear(name, rows[0].line, strings.Join(rows[0].cells, string(separator)))
	}
	return 2*(named+worded) > len(rows) && named > 0, nil
}

// FileStems names a file for each entry, by its name or else its address. No two differ by letter case alone, and none holds a password or a query.
func FileStems(entries []Entry) []string {
	stems, taken := make([]string, len(entries)), map[string]bool{}
	for i, entry := range entries {
		address := entry.Address
		if _, rest, found := strings.Cut(address, "://"); found {
			address = rest
		}
		address = address[:strings.IndexAny(address+"?", "?#")]
		if host, _, _ := strings.Cut(address, "/"); strings.Contains(host, "@") {
			address = address[strings.LastIndex(host, "@")+1:]
		}
		name := notInName.ReplaceAllString(norm.NFC.String(strings.ToLower(cmp.Or(entry.Name, address))), "-")
		name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), maxStem)], ""), "-.")
		if name == "" {
			name = "page"
		}
		stems[i] = name
		for n := 2; taken[stems[i]]; n++ {
			stems[i] = fmt.Sprintf("%s-%d", name, n)
		}
		taken[stems[i]] = true
	}
	return stems
}
