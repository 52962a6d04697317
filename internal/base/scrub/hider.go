package scrub

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// Hider returns a function that hides some values in finished text, which may have changed their case or clipped them.
func Hider(values []string) func(string) string {
	var secrets Secrets
	for _, value := range values {
		secrets.Add(value, strings.ToLower(value), strings.ToUpper(value))
		if len(value) >= unmistakable {
			secrets.Add(base64.StdEncoding.EncodeToString([]byte(value)))
		}
	}
	return func(text string) string {
		if len(values) == 0 {
			return text
		}
		pieces := strings.Split(secrets.Hide(text), "…")
		for i := range len(pieces) - 1 {
			pieces[i] = hideClipped(pieces[i], secrets.sorted)
		}
		return strings.Join(pieces, "…")
	}
}

// hideClipped hides the longest beginning of a value that text ends with.
func hideClipped(text string, values []string) string {
	longest := 0
	for _, value := range values {
		for n := min(len(value), len(text)); n > longest; n-- {
			if strings.HasSuffix(text, value[:n]) && utf8.RuneCountInString(value[:n]) >= shortestSecret {
				longest = n
			}
		}
	}
	if longest == 0 {
		return text
	}
	return text[:len(text)-longest] + Hidden
}
