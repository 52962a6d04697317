package scrub

import (
	"net/url"
	"regexp"
	"strings"
)

const longestAddress = 2000

// Address is an address on one line, of bounded length, and without its user and password.
func Address(raw string) string {
	if parsed, err := url.Parse(raw); err == nil && parsed.User != nil {
		parsed.User = nil
		raw = parsed.String()
	}
	return Clip(strings.ReplaceAll(Flatten(raw), " ", "%20"), longestAddress)
}

// URL drops the credentials, query and fragment of an absolute or relative address,
// and redacts the secret-shaped segments of its path.
func URL(raw string) string {
	bare, _ := cutQuery(strings.TrimSpace(raw))
	if scheme, isInline := inlineScheme(bare); isInline {
		return scheme + ":" + ellipsis
	}
	origin, path := cutOrigin(bare)
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = redactSegment(segment)
	}
	return origin + strings.Join(segments, "/")
}

// cutQuery parts an address before its query, or else before its fragment.
func cutQuery(address string) (bare, rest string) {
	at := strings.IndexAny(address, "?#")
	if at < 0 {
		return address, ""
	}
	return address[:at], address[at:]
}

// inlineScheme reports an address that is its own content.
func inlineScheme(address string) (scheme string, isInline bool) {
	scheme, _, found := strings.Cut(strings.TrimSpace(address), ":")
	return scheme, found && (strings.EqualFold(scheme, "data") || strings.EqualFold(scheme, "javascript"))
}

// cutOrigin parts an address before its path, and drops its user and password.
func cutOrigin(address string) (origin, path string) {
	scheme, rest, found := strings.Cut(address, "//")
	if !found || strings.Contains(scheme, "/") {
		return "", address
	}
	authority, _, _ := strings.Cut(rest, "/")
	host := authority[strings.LastIndex(authority, "@")+1:]
	return scheme + "//" + host, rest[len(authority):]
}

func redactSegment(segment string) string {
	stem, extension, _ := strings.Cut(segment, ".")
	switch {
	case isKnownToken(segment):
		return Redacted
	case !isSecretShaped(stem):
		return segment
	case extension == "":
		return Redacted
	}
	return Redacted + "." + Tokens(extension)
}

var (
	// suspectName matches more names than IsCredentialName does. The ids of stored notes' pages depend on it.
	suspectName = regexp.MustCompile(`(?i)token|secret|passw|pwd|auth|session|credential|signature|jwt|nonce|ticket` +
		`|assertion|(?:^|[_.-]|api|access)key|^(?:code|state|sig|sid|otp|pin|hmac)$`)
	pairInAddress = regexp.MustCompile(`(^|[?&;#])([^=&;#?/]+)=([^&;#]*)`)
)

// Route is URL with the query and the fragment, which tell an app's pages apart.
// Whatever may be a secret in them is redacted.
func Route(raw string) string {
	return redactPairs(raw, func(name, value string) bool {
		// An address in a value may carry secrets of its own.
		hasInnerSecret := strings.ContainsAny(value, "?#") && Route(value) != value
		return suspectName.MatchString(name) || Tokens(value) != value || hasInnerSecret
	})
}

// Request is Route for a request that may be replayed, so it keeps plain values such as that of ?state=open.
func Request(raw string) string {
	return redactPairs(raw, func(name, value string) bool {
		isSuspect := suspectName.MatchString(name) && !isWord(value)
		return isSuspect || IsCredential(name, value) || Tokens(value) != value
	})
}

// redactPairs is URL, followed by the query and the fragment without the values that a function chooses.
func redactPairs(raw string, isSecret func(name, value string) bool) string {
	_, rest := cutQuery(raw)
	if _, isInline := inlineScheme(raw); isInline || rest == "" {
		return URL(raw)
	}
	rest = pairInAddress.ReplaceAllStringFunc(rest, func(pair string) string {
		parts := pairInAddress.FindStringSubmatch(pair)
		separator, name := parts[1], parts[2]
		value, err := url.QueryUnescape(parts[3])
		if err != nil || isSecret(unescaped(name), value) {
			return separator + name + "=" + Redacted
		}
		return pair
	})
	return URL(raw) + strings.TrimRight(Tokens(rest), "?#")
}
