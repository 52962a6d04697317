package keyboard

import (
	"runtime"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

// Event is a key going down or up, as CDP takes it.
type Event = input.DispatchKeyEventParams

// Process is the key that a page sees while an input method takes the real ones.
var Process = Chord{key: kb.Key{Key: "Process", Windows: 229}}

// macOS binds editing keys outside the renderer, so their commands must be named.
var editingCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}

// EditingCommands names what a shortcut does, where the page would not know it by itself.
func EditingCommands(key string, held Modifiers) []string {
	isShortcut := held == Meta || (held == Control && runtime.GOOS == "darwin")
	if command := editingCommands[key]; isShortcut && command != "" {
		return []string{command}
	}
	return nil
}

func newEvent(kind input.DispatchKeyEventType, key kb.Key, held Modifiers) Event {
	event := Event{Type: kind, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows, Modifiers: int64(held)}
	if strings.HasPrefix(key.Code, "Numpad") {
		event.IsKeypad = new(true)
	}
	return event
}

// Down is the event of the chord's own key going down, while some modifiers are held.
func (c Chord) Down(held Modifiers) Event {
	event := newEvent("rawKeyDown", c.key, held)
	event.Commands = EditingCommands(c.key.Key, held)

	isShortcut := held&^Shift != 0
	if c.key.Print && !isShortcut {
		event.Type = "keyDown"
		event.Text = c.key.Text
		event.UnmodifiedText = c.key.Unmodified
	}
	return event
}

// Up is the event of the chord's own key going up.
func (c Chord) Up(held Modifiers) Event { return newEvent("keyUp", c.key, held) }

// Press lists the events of pressing and releasing the chord. Modifiers that are held already stay down.
func (c Chord) Press(held Modifiers) []Event {
	var downs, ups []Event
	for _, modifier := range modifierKeys {
		needed := c.held&modifier.bit != 0
		if !needed || held&modifier.bit != 0 {
			continue
		}
		key := namedKeys()[modifier.name]
		ups = append(ups, newEvent("keyUp", key, held))
		held |= modifier.bit
		downs = append(downs, newEvent("rawKeyDown", key, held))
	}
	slices.Reverse(ups)
	return slices.Concat(downs, []Event{c.Down(held), c.Up(held)}, ups)
}
