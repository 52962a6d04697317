package match

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
)

// Address reports whether a pattern occurs in an address, however either is encoded. In the pattern, * is any text.
//
// An encoded delimiter is data, and not the delimiter: "/account" is no part of "/login?next=%2Faccount".
// A pattern that names the parameter, as "next=/account" does, means its value, and so matches.
func Address(pattern, address string) bool { return matchesAddress(pattern, address, false) }

// WholeAddress is Address for a pattern that stands for all of the address.
func WholeAddress(pattern, address string) bool { return matchesAddress(pattern, address, true) }

// SameAddress reports two spellings of one address. A * in either is only a character.
func SameAddress(a, b string) bool { return WholeAddress(strings.ReplaceAll(a, "*", "%2A"), b) }

func matchesAddress(pattern, address string, whole bool) bool {
	if inOrder(strings.Split(pattern, "*"), address, whole) {
		return true
	}
	// An accent may be written as a character of its own, as in the names of files on macOS.
	return matchesDecoded(plainOrigin(pattern), plainOrigin(address), whole, norm.NFC.String)
}

// matchesDecoded compares both after decoding and normalize.
func matchesDecoded(pattern, text string, whole bool, normalize func(string) string) bool {
	matches := func(pattern, text string) bool {
		// The pattern is split first, so that %2A is no wildcard.
		parts := strings.Split(pattern, "*")
		for i, part := range parts {
			parts[i] = normalize(decode(part))
		}
		return inOrder(parts, normalize(decode(text)), whole)
	}
	return matches(pattern, text) || matches(encodeValues(pattern), encodeValues(text))
}

const delimiters = "/?#&="

// decode replaces each escape but those of delimiters. As in a browser, a stray percent sign stays what it is.
func decode(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}

	var decoded strings.Builder
	for i := 0; i < len(text); i++ {
		char, isEscape := escapeAt(text, i)
		switch {
		case !isEscape:
			decoded.WriteByte(text[i])
			continue
		case strings.IndexByte(delimiters, char) >= 0:
			fmt.Fprintf(&decoded, "%%%02X", char)
		default:
			decoded.WriteByte(char)
		}
		i += 2
	}
	return decoded.String()
}

func escapeAt(text string, i int) (char byte, isEscape bool) {
	if text[i] != '%' || i+3 > len(text) {
		return 0, false
	}
	value, err := strconv.ParseUint(text[i+1:i+3], 16, 8)
	return byte(value), err == nil
}

var (
	parameterValue = regexp.MustCompile(`=[^&#]+`)
	// In a parameter's value, each of these pairs means the same.
	valueEscapes = strings.NewReplacer("/", "%2F", "?", "%3F", "=", "%3D", "+", "%20")
)

// encodeValues writes the values of parameters in one way.
func encodeValues(text string) string {
	return parameterValue.ReplaceAllStringFunc(text, func(value string) string {
		return "=" + valueEscapes.Replace(value[1:])
	})
}

var defaultPorts = map[string]string{"http": ":80", "ws": ":80", "https": ":443", "wss": ":443"}

// plainOrigin writes the scheme and host, if there are any, in small letters, without Punycode or a default port.
func plainOrigin(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	scheme = strings.ToLower(scheme)
	defaultPort, isWeb := defaultPorts[scheme]
	if !isWeb || rest == "" {
		return address
	}

	hostEnd := strings.IndexAny(rest+"/", "/?#*")
	host := strings.TrimSuffix(strings.ToLower(rest[:hostEnd]), defaultPort)
	name, port, hasPort := strings.Cut(host, ":")
	if readable, err := idna.ToUnicode(name); err == nil {
		name = readable
	}
	if hasPort {
		name += ":" + port
	}
	return scheme + "://" + name + rest[hostEnd:]
}
