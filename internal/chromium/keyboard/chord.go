// Package keyboard reads the names of keys, and makes the events that a US keyboard would send.
package keyboard

import (
	"runtime"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

// Modifiers is a set of held keys.
type Modifiers int64

// The bits are CDP's.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// modifierKeys is in the order in which a chord's modifiers go down.
var modifierKeys = []struct {
	name string
	bit  Modifiers
}{{"control", Control}, {"alt", Alt}, {"meta", Meta}, {"shift", Shift}}

// Chord is a key with the modifiers that are held for it.
type Chord struct {
	key  kb.Key
	held Modifiers
}

var aliases = map[string]string{
	"ctrl":          "control",
	"cmd":           "meta",
	"command":       "meta",
	"option":        "alt",
	"esc":           "escape",
	"return":        "enter",
	"del":           "delete",
	"up":            "arrowup",
	"down":          "arrowdown",
	"left":          "arrowleft",
	"right":         "arrowright",
	"plus":          "+",
	"controlormeta": shortcutKey(),
}

func shortcutKey() string {
	if runtime.GOOS == "darwin" {
		return "meta"
	}
	return "control"
}

func canonicalName(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	if canonical, isAlias := aliases[name]; isAlias {
		return canonical
	}
	return name
}

// namedKeys finds a key by its lower-case DOM key or code.
var namedKeys = sync.OnceValue(func() map[string]kb.Key {
	named := map[string]kb.Key{}
	for _, key := range kb.Keys {
		if !key.Shift {
			named[strings.ToLower(key.Code)] = *key
			named[strings.ToLower(key.Key)] = *key
		}
	}
	return named
})

// numberPad finds a key of the number pad by its lower-case code.
var numberPad = sync.OnceValue(func() map[string]kb.Key {
	const firstCode = 96 // Windows numbers the keys from Numpad0 on, in this order
	names := strings.Fields("0 1 2 3 4 5 6 7 8 9 Multiply Add Comma Subtract Decimal Divide")
	pad := map[string]kb.Key{
		"numpadenter": {Code: "NumpadEnter", Key: "Enter", Text: "\r", Unmodified: "\r", Windows: 13, Print: true},
	}
	for i, sign := range "0123456789*+,-./" {
		key := printableKey(sign)
		key.Code = "Numpad" + names[i]
		key.Windows = int64(firstCode + i)
		pad[strings.ToLower(key.Code)] = key
	}
	return pad
})

func printableKey(r rune) kb.Key {
	return kb.Key{Key: string(r), Text: string(r), Unmodified: string(r), Print: true}
}

// modifierNamed is 0 for a name that is no modifier's.
func modifierNamed(name string) Modifiers {
	for _, modifier := range modifierKeys {
		if canonicalName(name) == modifier.name {
			return modifier.bit
		}
	}
	return 0
}

// ParseModifiers reads names such as "Shift" or "Ctrl".
func ParseModifiers(names []string) (Modifiers, error) {
	var held Modifiers
	for _, name := range names {
		bit := modifierNamed(name)
		if bit == 0 {
			const format = "%s is not a modifier; use Alt, Control, Meta or Shift"
			return 0, fault.New(fault.Invalid, format, scrub.Quote(name))
		}
		held |= bit
	}
	return held, nil
}

// ParseChord reads a key such as "Enter", "a" or "Control+Shift+k".
func ParseChord(text string) (Chord, error) {
	modifierNames, name := splitChord(text)
	held, err := ParseModifiers(modifierNames)
	if err != nil {
		return Chord{}, err
	}
	if runes := []rune(name); len(runes) == 1 {
		return characterChord(runes[0], held), nil
	}
	if key, onPad := numberPad()[canonicalName(name)]; onPad {
		return Chord{key: key, held: held}, nil
	}

	key, known := namedKeys()[canonicalName(name)]
	if !known || name == "" {
		const format = "%s is not a key; use one character or a name such as Enter, Tab, Escape, ArrowDown or Control+a"
		return Chord{}, fault.New(fault.Invalid, format, scrub.Quote(text))
	}
	typesCharacter := len(key.Text) == 1 && key.Text > " "
	if typesCharacter && held&Shift != 0 {
		key = ForCharacter(shifted(rune(key.Text[0]))).key
	}
	return Chord{key: key, held: held}, nil
}

// splitChord parts the modifiers from the key, which may itself be a plus sign.
func splitChord(text string) (modifiers []string, key string) {
	if text == "" {
		return nil, ""
	}
	lastPlus := strings.LastIndex(text[:len(text)-1], "+")
	if lastPlus <= 0 {
		return nil, text
	}
	return strings.Split(text[:lastPlus], "+"), text[lastPlus+1:]
}

func characterChord(r rune, held Modifiers) Chord {
	if held&Shift != 0 {
		r = shifted(r)
	} else if held != 0 {
		r = unicode.ToLower(r) // "Control+A" means the A key, not Shift too
	}
	chord := ForCharacter(r)
	chord.held |= held
	return chord
}

// shifted is the character that a key gives with Shift.
func shifted(r rune) rune {
	const (
		plain = "`1234567890-=[]\\;',./"
		upper = `~!@#$%^&*()_+{}|:"<>?`
	)
	if at := strings.IndexRune(plain, r); at >= 0 {
		return rune(upper[at])
	}
	return unicode.ToUpper(r)
}

// ForCharacter is the chord that types a character.
func ForCharacter(r rune) Chord {
	// chromedp keeps its named keys at code points above ASCII, where real letters are too.
	key, known := kb.Keys[r]
	if !known || r >= utf8.RuneSelf {
		return Chord{key: printableKey(r)}
	}
	if key.Shift {
		return Chord{key: *key, held: Shift}
	}
	return Chord{key: *key}
}

// Modifiers are those that apply while the chord is down: its own, and its key if that is one.
func (c Chord) Modifiers() Modifiers { return c.held | modifierNamed(c.key.Key) }

// HasKey reports a character that one key press can type. A line break has none, since Enter would send a form.
func HasKey(r rune) bool { return ForCharacter(r).key.Print && r != '\n' && r <= 0xffff }

// NeedsInputMethod reports a character that people compose from several keys.
func NeedsInputMethod(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}
