package scrub

import (
	"iter"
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
	// shown is what the page showed last, and spared the part of it that held a secret before that was one.
	shown  iter.Seq[string]
	spared []string
}

// Saw notes the texts that a page shows now. To hide a later secret in one of them would only give it away.
func (s *Secrets) Saw(texts iter.Seq[string]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown = texts
}

func (s *Secrets) spare(value string) {
	if s.shown == nil || slices.Contains(s.values, value) {
		return
	}
	for text := range s.shown {
		if len(s.spared) < maxSecrets && strings.Contains(text, value) && s.hide(text, nil) == text &&
			!slices.Contains(s.spared, text) {
			s.spared = append(s.spared, text)
		}
	}
}

// Add remembers values, with the forms that they take in addresses and in JSON.
func (s *Secrets) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if utf8.RuneCountInString(strings.TrimSpace(value)) < shortestSecret {
			continue
		}
		// A value with a digit or a sign is no word, so a page that showed it was showing the secret.
		if !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }) {
			s.spare(value)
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
	return s.hide(text, s.spared)
}

func (s *Secrets) hide(text string, spared []string) string {
	for i, kept := range spared {
		if parts := strings.Split(text, kept); len(parts) > 1 {
			for n, part := range parts {
				parts[n] = s.hide(part, spared[i+1:])
			}
			return strings.Join(parts, kept)
		}
	}
	for _, value := range s.sorted {
		if len(value) >= unmistakable &&
			strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }) {
			text = strings.ReplaceAll(text, value, Hidden)
		} else if strings.Contains(
			text,
			value,
		) {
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
