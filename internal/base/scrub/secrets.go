package scrub

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Hidden stands for a secret value.
const Hidden = "(hidden)"

const (
	// A shorter value would match ordinary text all the time.
	shortestSecret = 4
	// From this length on, a match inside a longer word is no accident.
	unmistakable = 8
	maxSecrets   = 256
)

// Secrets remembers what was seen in password fields, so that it stays hidden when a page repeats it elsewhere.
// The zero value is ready, and safe for concurrent use.
type Secrets struct {
	mu     sync.RWMutex
	values []string // oldest first
	sorted []string // longest first, so that no secret is half hidden by its own prefix
}

// Add remembers values, with the forms that they take in addresses and in JSON.
func (s *Secrets) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if utf8.RuneCountInString(strings.TrimSpace(value)) < shortestSecret {
			continue
		}
		quoted, query := Quote(value), url.QueryEscape(value)
		component := componentLiterals.Replace(query)
		for _, form := range []string{value, Flatten(value), query, component, quoted[1 : len(quoted)-1]} {
			if form != "" && !slices.Contains(s.values, form) {
				s.values = append(s.values, form)
			}
		}
		s.values = s.values[max(0, len(s.values)-maxSecrets):]
		s.sorted = slices.SortedFunc(slices.Values(s.values), func(a, b string) int { return len(b) - len(a) })
	}
}

// componentLiterals turns Go's query escaping into that of encodeURIComponent.
var componentLiterals = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")

// Hide replaces every remembered value in text.
func (s *Secrets) Hide(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, value := range s.sorted {
		if len(value) >= unmistakable && strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }) {
			text = strings.ReplaceAll(text, value, Hidden)
		} else if strings.Contains(text, value) {
			text = hideWord(text, value)
		}
	}
	return text
}

func hideWord(text, word string) string {
	var out strings.Builder
	for {
		at := strings.Index(text, word)
		if at < 0 {
			return out.String() + text
		}
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		out.WriteString(text[:at])
		if inWord(before) || inWord(after) {
			out.WriteString(word)
		} else {
			out.WriteString(Hidden)
		}
		text = text[at+len(word):]
	}
}

func inWord(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
