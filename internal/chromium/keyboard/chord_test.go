package keyboard

import (
	"fmt"
	"strings"
	"testing"
)

func describe(events []Event) string {
	var words []string
	for _, event := range events {
		direction := "↓"
		if event.Type == "keyUp" {
			direction = "↑"
		}
		word := direction + event.Key
		if event.Text != "" {
			word += fmt.Sprintf("(%q)", event.Text)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestAChordIsPressedAsAPersonWould(t *testing.T) {
	cases := []struct {
		chord string
		held  Modifiers
		want  string
	}{
		{"a", 0, `↓a("a") ↑a`},
		{"A", 0, `↓Shift ↓A("A") ↑A ↑Shift`},
		{"A", Shift, `↓A("A") ↑A`},
		{"Ctrl+A", 0, `↓Control ↓a ↑a ↑Control`},
		{"Shift+Control+k", 0, `↓Control ↓Shift ↓K ↑K ↑Shift ↑Control`},
		{"Shift+Digit1", 0, `↓Shift ↓!("!") ↑! ↑Shift`},
		{"return", 0, `↓Enter("\r") ↑Enter`},
		{"NumpadAdd", 0, `↓+("+") ↑+`},
		{"Alt++", 0, `↓Alt ↓Shift ↓+ ↑+ ↑Shift ↑Alt`},
		{"é", 0, `↓é("é") ↑é`},
	}
	for _, c := range cases {
		chord, err := ParseChord(c.chord)
		if got := describe(chord.Press(c.held)); err != nil || got != c.want {
			t.Errorf("%s gives %s, want %s: %v", c.chord, got, c.want, err)
		}
	}
	for _, text := range []string{"", "Enterr", "Hyper+a", "Control+"} {
		if _, err := ParseChord(text); err == nil {
			t.Errorf("%q is taken for a key", text)
		}
	}
}

func FuzzParseChord(f *testing.F) {
	for _, text := range []string{"Control+Shift+k", "+", "++", "Shift+\xff", "Meta+Numpad3"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := ParseChord(text)
		if err != nil {
			return
		}
		events := chord.Press(0)
		for i, down := range events[:len(events)/2] {
			if up := events[len(events)-1-i]; down.Type == "keyUp" || up.Type != "keyUp" || up.Key != down.Key {
				t.Fatalf("%q leaves a key down: %s", text, describe(events))
			}
		}
	})
}
