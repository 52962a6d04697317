// Package match decides whether a text or an address is the one that a caller wrote.
//
// Texts are compared in the form that scrub.Fold gives, in which letter case, runs of white space and the shape of
// quotes do not count. Addresses are compared however they are encoded.
package match

import (
	"slices"
	"strings"
	"unicode"

	"sightline/internal/base/scrub"
)

// SameText reports two texts that are the same as a whole.
func SameText(a, b string) bool { return scrub.Fold(a) == scrub.Fold(b) }

// Contains reports whether text holds wanted anywhere, even inside a word.
func Contains(text, wanted string) bool {
	return strings.Contains(scrub.Fold(text), scrub.Fold(wanted))
}

// Filter is the meaning of every filter on a list: a part of the entry, in which * is any text.
// An address in the entry matches however it is encoded. An empty filter keeps everything.
func Filter(filter, entry string) bool {
	if inOrder(strings.Split(scrub.Fold(filter), "*"), scrub.Fold(entry), false) {
		return true
	}
	return matchesDecoded(filter, entry, false, scrub.Fold)
}

// inOrder reports whether text holds the parts one after another. If whole, nothing may come before or after them.
func inOrder(parts []string, text string, whole bool) bool {
	if whole {
		first, last := parts[0], parts[len(parts)-1]
		if len(parts) == 1 {
			return text == first
		}
		if !strings.HasPrefix(text, first) || !strings.HasSuffix(text[len(first):], last) {
			return false
		}
		text = text[len(first) : len(text)-len(last)]
		parts = parts[1 : len(parts)-1]
	}

	for _, part := range parts {
		_, rest, found := strings.Cut(text, part)
		if !found {
			return false
		}
		text = rest
	}
	return true
}

// Words reports whether text holds wanted from the start of a word, and without cutting a number.
// Scripts written without spaces match anywhere. match.js follows the same rule in the page.
func Words(text, wanted string) bool {
	wanted = scrub.Fold(wanted)
	plain := scrub.Straighten(scrub.Flatten(text))
	lower := strings.ToLower(plain)
	if !strings.Contains(lower, wanted) {
		return false
	}

	// Lowering keeps the number of runes, so one index serves both forms.
	letters := []rune(plain)
	folded := []rune(lower)
	sought := []rune(wanted)
	for start := 0; start+len(sought) <= len(folded); start++ {
		end := start + len(sought)
		if !slices.Equal(folded[start:end], sought) {
			continue
		}
		cutsNumber := insideNumber(letters, start) || insideNumber(letters, end)
		if !insideWord(letters, start) && !cutsNumber {
			return true
		}
	}
	return false
}

// runeAt is a space beyond either end.
func runeAt(text []rune, i int) rune {
	if i < 0 || i >= len(text) {
		return ' '
	}
	return text[i]
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

func isSpacedLetter(r rune) bool {
	const katakanaLongVowel = 'ー' // Unicode gives it to no script
	return unicode.In(r, unicode.L, unicode.M) && !unicode.In(r, unspacedScripts...) && r != katakanaLongVowel
}

// insideWord reports whether a cut before text[at] would split a word.
func insideWord(text []rune, at int) bool {
	before := runeAt(text, at-1)
	after := runeAt(text, at)
	// Inline elements run together, so a capital after a small letter begins a word.
	if unicode.IsLower(before) && unicode.IsUpper(after) {
		return false
	}
	return isSpacedLetter(before) && isSpacedLetter(after)
}

// insideNumber reports whether a cut before text[at] would split a number such as 1,250.50.
func insideNumber(text []rune, at int) bool {
	isDigit := func(i int) bool { return unicode.IsDigit(runeAt(text, i)) }
	isSeparator := func(i int) bool {
		return strings.ContainsRune(".,", runeAt(text, i)) && isDigit(i-1) && isDigit(i+1)
	}
	betweenDigits := isDigit(at-1) && isDigit(at)
	return betweenDigits || isSeparator(at) || isSeparator(at-1)
}
