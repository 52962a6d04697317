package preview

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxStemBytes = 80

var notInStem = regexp.MustCompile(`[^\pL\pM\pN.]+`)

// FileStems names a file for each entry, by its name or else its address.
// No two differ by letter case alone, and none holds a password or a query.
func FileStems(entries []Entry) []string {
	var stems []string
	taken := map[string]bool{}
	for _, entry := range entries {
		wanted := stemOf(cmp.Or(entry.Name, hostAndPath(entry.Address)))
		stem := wanted
		for n := 2; taken[stem]; n++ {
			stem = fmt.Sprintf("%s-%d", wanted, n)
		}
		taken[stem] = true
		stems = append(stems, stem)
	}
	return stems
}

// hostAndPath also takes an address that has no scheme, or that is not valid.
func hostAndPath(address string) string {
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = rest
	}
	address = withoutQuery(address)
	host, _, _ := strings.Cut(address, "/")
	afterUser := strings.LastIndex(host, "@") + 1
	return address[afterUser:]
}

func stemOf(name string) string {
	stem := notInStem.ReplaceAllString(norm.NFC.String(strings.ToLower(name)), "-")
	if len(stem) > maxStemBytes {
		stem = strings.ToValidUTF8(stem[:maxStemBytes], "")
	}
	return cmp.Or(strings.Trim(stem, "-."), "page")
}
