package browser

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

// Chord is a key with the modifiers that are held for it.
type Chord struct {
	key  kb.Key
	held Modifiers
}

var modifierKeys = []struct {
	name string
	bit  Modifiers
}{{"control", Control}, {"alt", Alt}, {"meta", Meta}, {"shift", Shift}}

var keyAliases = map[string]string{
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

func canonicalKey(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	if alias, ok := keyAliases[name]; ok {
		return alias
	}
	return name
}

// ParseModifiers reads names such as "Shift" or "Ctrl".
func ParseModifiers(names []string) (Modifiers, error) {
	var held Modifiers
next:
	for _, name := range names {
		for _, modifier := range modifierKeys {
			if canonicalKey(name) == modifier.name {
				held |= modifier.bit
				continue next
			}
		}
		return 0, fault.New(fault.Invalid, "%s is not a modifier; use Alt, Control, Meta or Shift", scrub.Quote(name))
	}
	return held, nil
}

// ParseChord reads a key such as "Enter", "a" or "Control+Shift+k".
func ParseChord(text string) (Chord, error) {
	name, modifiers := text, []string(nil)
	if last := strings.LastIndex(text[:max(len(text)-1, 0)], "+"); last > 0 {
		name, modifiers = text[last+1:], strings.Split(text[:last], "+")
	}
	held, err := ParseModifiers(modifiers)
	if err != nil {
		return Chord{}, err
	}
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		if held&Shift != 0 {
			r = shifted(r)
		} else if held != 0 {
			r = unicode.ToLower(r) // "Control+A" means the A key, not Shift too
		}
		chord := chordFor(r)
		chord.held |= held
		return chord, nil
	}
	key, ok := namedKeys()[canonicalKey(name)]
	if pad, onPad := numberPad()[canonicalKey(name)]; onPad {
		key, ok = pad, true
	} else if ok && held&Shift != 0 && len(key.Text) == 1 && key.Text > " " {
		key = chordFor(shifted(rune(key.Text[0]))).key
	}
	if !ok || name == "" {
		return Chord{}, fault.New(
			fault.Invalid,
			"%s is not a key; use one character or a name such as Enter, Tab, Escape, ArrowDown or Control+a",
			scrub.Quote(text),
		)
	}
	return Chord{key, held}, nil
}

// shifted is the character that a key gives with Shift, on a US keyboard.
func shifted(r rune) rune {
	const plain, upper = "`1234567890-=[]\\;',./", `~!@#$%^&*()_+{}|:"<>?`
	if at := strings.IndexRune(plain, r); at >= 0 {
		return rune(upper[at])
	}
	return unicode.ToUpper(r)
}

var numberPad = sync.OnceValue(func() map[string]kb.Key {
	const firstCode = 96 // Windows numbers the keys from Numpad0 on, in this order
	names := strings.Fields("0 1 2 3 4 5 6 7 8 9 Multiply Add Comma Subtract Decimal Divide")
	pad := map[string]kb.Key{
		"numpadenter": {Code: "NumpadEnter", Key: "Enter", Text: "\r", Unmodified: "\r", Windows: 13, Print: true},
	}
	for i, sign := range "0123456789*+,-./" {
		code, text := "Numpad"+names[i], string(sign)
		pad[strings.ToLower(code)] = kb.Key{
			Code:       code,
			Key:        text,
			Text:       text,
			Unmodified: text,
			Windows:    int64(firstCode + i),
			Print:      true,
		}
	}
	return pad
})

func chordFor(r rune) Chord {
	// chromedp keeps its named keys at code points above ASCII, where real letters are too.
	key, known := kb.Keys[r]
	if !known || r >= utf8.RuneSelf {
		return Chord{key: kb.Key{Key: string(r), Text: string(r), Unmodified: string(r), Print: true}}
	}
	if key.Shift {
		return Chord{*key, Shift}
	}
	return Chord{key: *key}
}

// macOS binds editing keys outside the renderer, so their commands must be named.
var editingCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}

func commandsFor(key string, held Modifiers) []string {
	if command := editingCommands[key]; command != "" && (held == Meta || held == Control && runtime.GOOS == "darwin") {
		return []string{command}
	}
	return nil
}

func keyEvent(kind input.DispatchKeyEventType, key kb.Key, held Modifiers) input.DispatchKeyEventParams {
	event := input.DispatchKeyEventParams{
		Type:                  kind,
		Key:                   key.Key,
		Code:                  key.Code,
		WindowsVirtualKeyCode: key.Windows,
		Modifiers:             int64(held),
	}
	if strings.HasPrefix(key.Code, "Numpad") {
		event.IsKeypad = new(true)
	}
	return event
}

func keyDown(key kb.Key, held Modifiers) input.DispatchKeyEventParams {
	down := keyEvent("rawKeyDown", key, held)
	down.Commands = commandsFor(key.Key, held)
	if key.Print && held&^Shift == 0 {
		down.Type, down.Text, down.UnmodifiedText = "keyDown", key.Text, key.Unmodified
	}
	return down
}

// Press presses and releases a chord on whatever has the focus.
func (t *Tab) Press(ctx context.Context, chord Chord) error {
	held := view(t.state, t.heldModifiers)
	var release []input.DispatchKeyEventParams
	for _, modifier := range modifierKeys {
		if chord.held&^held&modifier.bit != 0 {
			key := namedKeys()[modifier.name]
			release = append([]input.DispatchKeyEventParams{keyEvent("keyUp", key, held)}, release...)
			held |= modifier.bit
			devtools.Send(t.session, input.DispatchKeyEvent, keyEvent("rawKeyDown", key, held))
		}
	}
	devtools.Send(t.session, input.DispatchKeyEvent, keyDown(chord.key, held))
	last := keyEvent("keyUp", chord.key, held)
	for _, next := range release {
		devtools.Send(t.session, input.DispatchKeyEvent, last)
		last = next
	}
	return t.delivered(devtools.Do(ctx, t.session, input.DispatchKeyEvent, last))
}

// Type presses a key for each character.
func (t *Tab) Type(ctx context.Context, text string) error {
	for _, r := range text {
		chord := chordFor(r)
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			if err := t.compose(ctx, string(r)); err != nil {
				return err
			}
		} else if !chord.key.Print || r == '\n' || r > 0xffff {
			if err := t.Insert(ctx, string(r)); err != nil {
				return err
			}
		} else if err := t.Press(ctx, chord); err != nil {
			return err
		}
	}
	return nil
}

// compose enters a character as an input method does, with its composition events.
func (t *Tab) compose(ctx context.Context, text string) error {
	const processKey = 229
	key := kb.Key{Key: "Process", Windows: processKey}
	devtools.Send(t.session, input.DispatchKeyEvent, keyEvent("rawKeyDown", key, 0))
	if err := devtools.Do(
		ctx,
		t.session,
		input.ImeSetComposition,
		input.ImeSetCompositionParams{Text: text, SelectionStart: 1, SelectionEnd: 1},
	); err != nil {
		return t.delivered(err)
	}
	if err := t.Insert(ctx, text); err != nil {
		return err
	}
	return t.delivered(devtools.Do(ctx, t.session, input.DispatchKeyEvent, keyEvent("keyUp", key, 0)))
}

// Insert enters text at once, as an input method does, with no key events.
func (t *Tab) Insert(ctx context.Context, text string) error {
	return t.delivered(devtools.Do(ctx, t.session, input.InsertText, input.InsertTextParams{Text: text}))
}

func shortcutKey() string {
	if runtime.GOOS == "darwin" {
		return "meta"
	}
	return "control"
}
