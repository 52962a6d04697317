package scrub

import (
	"slices"
	"strings"
	"unicode"
)

var unspaced = []*unicode.RangeTable{
	unicode.Han,
	unicode.Hiragana,
	unicode.Katakana,
	unicode.Thai,
	unicode.Lao,
	unicode.Khmer,
	unicode.Myanmar,
	unicode.Tibetan,
}

// HoldsWords reports whether text holds wanted, folded, from the start of a word and without cutting a number.
// Scripts written without spaces match anywhere. match.js follows the same rule in the page.
func HoldsWords(text, wanted string) bool {
	wanted = Fold(wanted)
	plain := Straighten(Flatten(text))
	if !strings.Contains(strings.ToLower(plain), wanted) {
		return false
	}
	letters, sought := []rune(plain), []rune(wanted)
	folded := []rune(strings.ToLower(plain))
	for at := 0; at+len(sought) <= len(folded); at++ {
		end := at + len(sought)
		if slices.Equal(folded[at:end], sought) && !insideWord(letters, at) && !insideNumber(letters, at) &&
			!insideNumber(letters, end) {
			return true
		}
	}
	return false
}

func runeAt(text []rune, i int) rune {
	if i < 0 || i >= len(text) {
		return ' '
	}
	return text[i]
}

// insideWord lets a capital after a small letter begin a word, since inline elements run together.
func insideWord(text []rune, at int) bool {
	isSpacedLetter := func(r rune) bool {
		return unicode.In(r, unicode.L, unicode.M) && !unicode.In(r, unspaced...) && r != 'ー'
	}
	before, first := runeAt(text, at-1), runeAt(text, at)
	return isSpacedLetter(before) && isSpacedLetter(first) && (!unicode.IsLower(before) || !unicode.IsUpper(first))
}

func insideNumber(text []rune, at int) bool {
	isDigit := func(i int) bool { return unicode.IsDigit(runeAt(text, i)) }
	isSeparator := func(i int) bool { return strings.ContainsRune(".,", runeAt(text, i)) && isDigit(i-1) && isDigit(i+1) }
	return isDigit(at-1) && isDigit(at) || isSeparator(at) || isSeparator(at-1)
}
