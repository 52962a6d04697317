package preview

import (
	"regexp"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/base/userfile"
)

const (
	// padding is what editors, spreadsheets and chat programs leave around an address.
	padding    = " \t\u00a0\u200b\x1a\"'<>" + userfile.BOM
	separators = "\t;,|"
)

// The forms that an address has in a list.
const (
	withScheme = `[a-z]+://\S+`
	hostName   = `(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-f:]+\]|(?:[\w-]+)?:\d+)`
	bareHost   = hostName + `(?::\d+)?(?:[/?#]\S*)?`
	htmlFile   = `\.{0,2}/\S*\.html?`
)

var (
	addressForm = regexp.MustCompile(`(?i)^(?:` + withScheme + `|` + bareHost + `|` + htmlFile + `)$`)

	// The heads of columns, in a list that was saved from a spreadsheet.
	addressHead = regexp.MustCompile(
		`(?i)^(?:(?:page|web|site)[ _-]?)?(?:urls?|address(?:es)?|links?|websites?|loc|href)$|^pages?$`,
	)
	nameHead = regexp.MustCompile(`(?i)^(?:(?:page|file)[ _-]?)?(?:name|title|label)$|^page$`)

	codeFence    = regexp.MustCompile("(?m)^```.*")
	trailingNote = regexp.MustCompile(`\s+#.*`)
	// secondValue finds another address, the end of a quoted cell, or words after a separator.
	secondValue = regexp.MustCompile(`(?i)[ ,;"]https?://|",|^https?://\S*[,;|]\S* \S`)
)

// ParseList reads one address a line, or a table with a column of them. It skips blank lines, # comments, a title and a heading.
func ParseList(name, text string) ([]Entry, error) {
	text = codeFence.ReplaceAllString(text, "")
	for _, separator := range separators {
		entries, err := parseTable(name, text, separator)
		if entries != nil || err != nil {
			return entries, err
		}
	}
	return parseLines(name, text)
}

func parseLines(name, text string) ([]Entry, error) {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, strings.Trim(trailingNote.ReplaceAllString(line, ""), padding+",;"))
	}

	var entries []Entry
	for i := firstAfterHeading(lines); i < len(lines); i++ {
		line := lines[i]
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		// A query may well hold addresses and commas.
		if secondValue.MatchString(withoutQuery(line)) || strings.Contains(line, "\t") {
			return nil, errUnclear(name, i+1, line)
		}
		entries = append(entries, Entry{Address: line})
	}
	if entries == nil {
		return nil, invalid("%s lists no address; write one on each line", name)
	}
	return entries, nil
}

// firstAfterHeading is the index of the line after a heading such as url, or 0 if none comes before the addresses.
func firstAfterHeading(lines []string) int {
	heading := slices.IndexFunc(lines, isHeading)
	if heading < 0 || slices.ContainsFunc(lines[:heading], addressForm.MatchString) {
		return 0
	}
	return heading + 1
}

func isHeading(line string) bool {
	cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators, r) })
	return slices.ContainsFunc(cells, addressHead.MatchString) && !slices.ContainsFunc(cells, addressForm.MatchString)
}

func withoutQuery(address string) string {
	if at := strings.IndexAny(address, "?#"); at >= 0 {
		return address[:at]
	}
	return address
}

func errUnclear(name string, number int, line string) error {
	return invalid(
		"%s:%d: it is not clear which part of %s is the address; "+
			"keep one address on each line, or put the heading url above their column",
		name, number, scrub.Quote(scrub.Clip(line, 80)),
	)
}
