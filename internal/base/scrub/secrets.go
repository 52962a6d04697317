package scrub

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Hidden stands for a value that is known to be a secret.
const Hidden = "(hidden)"

// A page can make secrets without end, so the oldest are forgotten beyond these.
const (
	maxRemembered      = 256
	maxRememberedBytes = 64 << 10
	maxSpared          = 256
)

// Secrets remembers a session's secret values, so that they stay hidden wherever a page repeats them.
// The zero value is ready, and safe for concurrent use.
type Secrets struct {
	// Refresh, if set, is called before a Scrubber uses these, to learn what is new. Set it before any other use.
	Refresh func()

	mu sync.Mutex
	// The three kinds are kept apart, so that a site which renews its tokens cannot push a password out.
	declared         []string
	typed, overheard recentValues
	// shown is what the page showed last, and spared the part of it that held a word before that became a secret.
	shown  iter.Seq[string]
	spared []string
	// finder is nil after a change, until it is needed again.
	finder *finder
}

// recentValues is a bounded list, oldest first.
type recentValues struct {
	values []string
	bytes  int
}

func (r *recentValues) add(value string) {
	r.values = append(r.values, strings.Clone(value))
	r.bytes += len(value)
	for len(r.values) > maxRemembered || r.bytes > maxRememberedBytes && len(r.values) > 1 {
		r.bytes -= len(r.values[0])
		r.values = r.values[1:]
	}
}

func isLongEnough(value string) bool {
	return utf8.RuneCountInString(strings.TrimSpace(value)) >= shortestSecret
}

// Add remembers what a password, code or card field holds.
func (s *Secrets) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if !isLongEnough(value) || slices.Contains(s.typed.values, value) {
			continue
		}
		// A value with a digit or a sign is no word, so a page that showed it was showing the secret.
		if isWord(value) && !slices.Contains(s.declared, value) {
			s.spareShown(value)
		}
		s.typed.add(value)
		s.finder = nil
	}
}

// Declare remembers values that the caller has called secret. They are never forgotten.
func (s *Secrets) Declare(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if !isLongEnough(value) || slices.Contains(s.declared, value) {
			continue
		}
		s.declared = append(s.declared, value)
		s.spared = slices.DeleteFunc(s.spared, func(text string) bool { return strings.Contains(text, value) })
		s.finder = nil
	}
}

// Declared lists the values that the caller has called secret, which pictures paint over.
func (s *Secrets) Declared() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.declared)
}

// Overhear remembers credentials that were seen in passing, as in a cookie.
// It passes over those that ordinary text could hold too.
func (s *Secrets) Overhear(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		isLongWord := len(value) >= 2*shortestUnmistakable
		if (isUnmistakable(value) || isLongWord) && !slices.Contains(s.overheard.values, value) {
			s.overheard.add(value)
			s.finder = nil
		}
	}
}

// Saw notes the texts that a page shows now. To hide a later secret in one of them would only give it away.
func (s *Secrets) Saw(texts iter.Seq[string]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown = texts
}

func (s *Secrets) spareShown(word string) {
	if s.shown == nil {
		return
	}
	known := s.currentFinder()
	word = strings.ToLower(word)
	for text := range s.shown {
		if len(s.spared) == maxSpared {
			return
		}
		if !strings.Contains(strings.ToLower(text), word) || slices.Contains(s.spared, text) {
			continue
		}
		if known == nil || len(known.find(text, true)) == 0 {
			s.spared = append(s.spared, text)
		}
	}
}

// currentFinder is nil while there are no secrets. Call it with the lock held.
func (s *Secrets) currentFinder() *finder {
	if s.finder != nil {
		return s.finder
	}
	if values := slices.Concat(s.declared, s.typed.values, s.overheard.values); len(values) > 0 {
		s.finder = newFinder(values, s.spared)
	}
	return s.finder
}

func (s *Secrets) find(text string, withWords bool) []span {
	s.mu.Lock()
	current := s.currentFinder()
	s.mu.Unlock()
	if current == nil {
		return nil
	}
	return current.find(text, withWords)
}

// Replace puts what a function gives in the place of each secret, in whatever form the text has it.
func (s *Secrets) Replace(text string, replacement func(found string) string) string {
	return replaceSpans(text, s.find(text, true), func(found span) string { return replacement(found.of(text)) })
}

// Hide replaces every secret in a text. What leaves as a reply needs no such call: see Scrubber.
func (s *Secrets) Hide(text string) string {
	return s.Replace(text, func(string) string { return Hidden })
}

// Hider returns a function that scrubs text of some values, where there is no session.
func Hider(values []string) func(string) string {
	secrets := &Secrets{}
	secrets.Declare(values...)
	return NewScrubber(secrets).Text
}
