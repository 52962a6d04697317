package scrub

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const ellipsis = "…"

// finder finds a fixed set of secrets in texts, in time that is linear in a text's length.
type finder struct {
	secrets *automaton
	// endings has the secrets backwards. It is made only when some text has been cut at its start.
	endings func() *automaton
	// spared has the texts in which nothing is to be hidden.
	spared *automaton
}

func newFinder(values, sparedTexts []string) *finder {
	var forms []pattern
	for _, value := range values {
		forms = append(forms, formsOf(value)...)
	}
	spared := []pattern{{text: Hidden}, {text: Redacted}}
	for _, text := range sparedTexts {
		spared = append(spared, pattern{text: text}, pattern{text: escaped(text)})
	}
	return &finder{
		secrets: newAutomaton(forms),
		endings: sync.OnceValue(func() *automaton { return newAutomaton(reversed(forms)) }),
		spared:  newAutomaton(spared),
	}
}

func reversed(patterns []pattern) []pattern {
	var backwards []pattern
	for _, p := range patterns {
		letters := []byte(p.text)
		slices.Reverse(letters)
		backwards = append(backwards, pattern{text: string(letters), anywhere: p.anywhere})
	}
	return backwards
}

// search is one look through one text.
type search struct {
	*finder
	text string
	// withWords also finds the secrets that could be there by chance.
	withWords bool
	// certain are the finds of unmistakable secrets, and doubtful those of the others.
	certain, doubtful []span
}

// find gives the places of secrets, and of the parts of secrets on either side of an ellipsis.
func (f *finder) find(text string, withWords bool) []span {
	s := search{finder: f, text: text, withWords: withWords}
	at := int32(0)
	for i := range len(text) {
		if text[i] == ellipsis[0] && strings.HasPrefix(text[i:], ellipsis) {
			s.noteBeginning(at, i)
			s.noteEnding(i + len(ellipsis))
		}
		at = f.secrets.next(at, text[i])
		if at != 0 {
			s.noteWhole(at, i+1)
		}
	}
	return append(s.certain, s.unspared()...)
}

// noteWhole takes the longest secret that ends at an offset.
func (s *search) noteWhole(at int32, end int) {
	for at = s.secrets.states[at].match; at != 0; at = s.secrets.shorterMatch(at) {
		match := s.secrets.states[at]
		if s.note(span{end - int(match.depth), end}, match.endsAnywhere) {
			return
		}
	}
}

// noteBeginning takes the longest beginning of a secret that ends at an ellipsis.
func (s *search) noteBeginning(at int32, end int) {
	for ; s.secrets.states[at].depth >= shortestSecret; at = s.secrets.states[at].fallback {
		beginning := s.secrets.states[at]
		if s.note(span{end - int(beginning.depth), end}, beginning.anywhere) {
			return
		}
	}
}

// noteEnding takes the longest ending of a secret that follows an ellipsis. Chromium cuts long texts in the middle.
func (s *search) noteEnding(start int) {
	piece, _, _ := strings.Cut(s.text[start:], ellipsis)
	endings := s.endings()
	at := int32(0)
	for i := len(piece) - 1; i >= 0; i-- {
		at = endings.next(at, piece[i])
	}
	if ending := endings.states[at]; ending.depth >= shortestSecret {
		s.note(span{start, start + int(ending.depth)}, ending.anywhere)
	}
}

// note keeps a find, and reports whether it counts.
func (s *search) note(found span, anywhere bool) bool {
	cutsLetter := !utf8.RuneStart(s.text[found.from]) || found.to < len(s.text) && !utf8.RuneStart(s.text[found.to])
	switch {
	case cutsLetter:
		return false
	case anywhere:
		s.certain = append(s.certain, found)
		return true
	case s.withWords && isWholeWord(s.text, found) && !isOwnWording(s.text, found):
		s.doubtful = append(s.doubtful, found)
		return true
	}
	return false
}

// unspared is the doubtful finds, but for those inside a spared text.
func (s *search) unspared() []span {
	if len(s.doubtful) == 0 {
		return nil
	}
	var spared []span
	at := int32(0)
	for i := range len(s.text) {
		at = s.spared.next(at, s.text[i])
		if match := s.spared.states[at].match; match != 0 {
			spared = append(spared, span{i + 1 - int(s.spared.states[match].depth), i + 1})
		}
	}
	spared = merged(spared)
	return slices.DeleteFunc(s.doubtful, func(found span) bool { return covers(spared, found) })
}

func isAlphanumeric(b byte) bool { return isDigit(b) || isLetter(b) }
func isDigit(b byte) bool        { return b >= '0' && b <= '9' }
func isLetter(b byte) bool       { return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' }

func isWholeWord(text string, word span) bool {
	if word.to < len(text) && isAlphanumeric(text[word.to]) {
		return false
	}
	return word.from == 0 || !isAlphanumeric(text[word.from-1]) || endsWithEscape(text[:word.from])
}

// endsWithEscape reports a text whose last letter or digit is only a part of an escape, as in \n or %20.
func endsWithEscape(text string) bool {
	n := len(text)
	return n >= 2 && text[n-2] == '\\' || n >= 3 && text[n-3] == '%'
}

var (
	// restOfPlace is what follows a folder's or a file's name in a place such as src/admin/List.jsx:12.
	restOfPlace = regexp.MustCompile(`^[\w/.\[\]()+$-]*\.[a-z]+:\d`)
	// ownWords come before a quoted name in snapshots and in the lines of steps.
	ownWords = []string{"page", "text", "link", "button", "textbox", "heading", "list", "form", "option", "mock"}
)

// isOwnWording reports a word that Sightline wrote, and that only happens to be a password too.
// To hide it would spoil the reply, and tell what the password is.
func isOwnWording(text string, word span) bool {
	const longestPath = 200
	after := text[word.to:min(len(text), word.to+longestPath)]
	if strings.HasPrefix(after, ` "`) {
		return slices.Contains(ownWords, word.of(text))
	}
	return restOfPlace.MatchString(after)
}
