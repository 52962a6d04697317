package preview

import (
	"fmt"
	"regexp"
	"strings"

	"sightline/internal/base/scrub"
)

const maxStem = 80

var (
	// The head of a column, in a list that was saved from a spreadsheet.
	heading      = regexp.MustCompile(`(?i)^(?:urls?|address(?:es)?|links?|pages?|websites?)$`)
	trailingNote = regexp.MustCompile(`\s+#.*`)
	secondValue  = regexp.MustCompile(`(?i)\t|[ ,;"]https?://|",`)
	notInName    = regexp.MustCompile(`[^\pL\pN.]+`)
)

// ParseList reads one address a line. It skips blank lines, # comments and a heading.
func ParseList(name, text string) (addresses []string, err error) {
	for number, line := range strings.Split(text, "\n") {
		line = strings.Trim(trailingNote.ReplaceAllString(line, ""), " \t\u00a0\ufeff\u200b\x1a\"',;<>")
		if line == "" || line[0] == '#' || addresses == nil && heading.MatchString(line) {
			continue
		} else if query := strings.IndexAny(line+"?", "?#"); secondValue.MatchString(line[:query]) || strings.Contains(line, "\t") {
			return nil, invalid("%s:%d: %s holds more than one value, so it is not clear which is the address; keep one address on each line", name, number+1, scrub.Quote(scrub.Clip(line, 80)))
		}
		addresses = append(addresses, line)
	}
	if addresses == nil {
		return nil, invalid("%s lists no address; write one on each line", name)
	}
	return addresses, nil
}

// FileStems names a file for each address. No two differ by letter case alone, and none holds a password or a query.
func FileStems(addresses []string) []string {
	stems, taken := make([]string, len(addresses)), map[string]bool{}
	for i, address := range addresses {
		if _, rest, found := strings.Cut(address, "://"); found {
			address = rest
		}
		address = address[:strings.IndexAny(address+"?", "?#")]
		if host, _, _ := strings.Cut(address, "/"); strings.Contains(host, "@") {
			address = address[strings.LastIndex(host, "@")+1:]
		}
		name := notInName.ReplaceAllString(strings.ToLower(address), "-")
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
