package drive

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"sightline/browser"
)

// A press that ends further away than this is a drag.
const clickSlack = 8

// hoverInterval is how often, at most, a moving mouse has the page searched for what a hover has shown.
const hoverInterval = 40 * time.Millisecond

// personTarget is an element that a person has acted on, as journal.js names it.
type personTarget struct {
	Frame  string `json:"frame"`
	Target string `json:"target"`
	Within string `json:"within"`
	Name   string `json:"name"`
	// Editing is "line" in a text field, and "lines" where Enter is a part of the text.
	Editing string  `json:"editing"`
	Text    *string `json:"text"`
	Secret  bool    `json:"secret"`
	// Hovers are what must be under the mouse, in turn, for it to show.
	Hovers []personTarget `json:"hovers"`
}

func (t personTarget) locator() Locator { return Locate(t.Target, t.Within) }

func (t personTarget) hoverStep() Step {
	return Step{Action: &HoverStep{Spot: Spot{Locator: t.locator()}}}
}

// LiveRecorder adds what a person does in the live view to the session's journal. It serves one view, whose calls must not overlap.
type LiveRecorder struct {
	Driver *Driver

	pressed browser.Point
	// down is false for a release whose press the page never got, as on a native dropdown.
	down   bool
	looked time.Time
	// typing is the document whose field has had keys since its text was last read.
	typing *browser.Document
}

// find asks for the element at a point, or else the focused one, through any frames.
func (w *LiveRecorder) find(ctx context.Context, at *browser.Point) (found personTarget, d *browser.Document) {
	documents := w.Driver.Tab().Documents()
	if len(documents) == 0 {
		return found, nil
	}
	for d = documents[0]; d != nil; d = d.Child(found.Frame) {
		var point *browser.Point
		if at != nil {
			placement, _, _ := d.Placement(ctx)
			point = new(placement.Inverse().Point(*at))
		}
		found = (personTarget{})
		if d.Call(ctx, &found, "journal.find", point) != nil || found.Frame == "" {
			break
		}
	}
	return found, d
}

// Before is told of a gesture before the page is, while what it aims at is still there.
func (w *LiveRecorder) Before(ctx context.Context, g browser.Gesture) {
	switch g.Type {
	case "mousedown":
		found, _ := w.find(ctx, &g.At)
		w.pressed, w.down = g.At, true
		for _, hover := range found.Hovers {
			w.add(entry{Step: hover.hoverStep()})
		}
		w.click(found, g)
	case "mousemove":
		if documents := w.Driver.Tab().
			Documents(); len(documents) > 0 && !w.down &&
			time.Since(w.looked) > hoverInterval {
			_ = documents[0].Call(ctx, nil, "journal.moved")
			w.looked = time.Now()
		}
	case "mouseup":
		wasDown := w.down
		if w.down = false; wasDown && math.Hypot(g.At.X-w.pressed.X, g.At.Y-w.pressed.Y) > clickSlack {
			w.Driver.journal.amend(func(last *entry) *entry {
				if last.byPerson && last.Name() == "click" {
					last.Step = Step{
						Action: &DragStep{Spot: Spot{Point: new(w.pressed)}, To: &Destination{Point: &g.At}},
					}
				}
				return nil
			})
		}
	case "keydown", "text":
		if slices.Contains(
			[]string{"Shift", "Control", "Alt", "Meta", "CapsLock", "Dead", "Process", "Unidentified"},
			g.Key,
		) {
			return
		}
		found, d := w.find(ctx, nil)
		leaves := slices.Contains([]string{"Tab", "Escape"}, g.Key) ||
			found.Editing == "line" && slices.Contains([]string{"Enter", "ArrowDown", "ArrowUp"}, g.Key)
		if found.Editing != "" && !leaves {
			w.typing = d
		} else if g.Type == "keydown" {
			key := strings.Join(append(modifiersOf(g), cmp.Or(strings.TrimSpace(g.Key), "Space")), "+")
			w.add(entry{Step: Step{Action: &PressStep{Key: key}}})
		}
	}
}

// After is told once the page has handled the gesture.
func (w *LiveRecorder) After(ctx context.Context) {
	var typed personTarget
	if d := w.typing; d == nil || d.Call(ctx, &typed, "journal.typed") != nil || typed.Text == nil {
		w.typing = nil
		return
	}
	e := entry{
		Step:     Step{Action: &TypeStep{Locator: typed.locator(), Text: typed.Text}},
		byPerson: true,
		at:       w.Driver.Tab().Location().URL,
	}
	w.typing = nil
	if typed.Secret {
		e.secretField = cmp.Or(typed.Name, "secret")
	}
	w.Driver.journal.amend(func(last *entry) *entry {
		// A type step clicks nothing, but focuses its field and replaces all of its text.
		if last.byPerson && (last.Name() == "type" || last.Name() == "click") && last.scope() == e.scope() {
			*last = e
			return nil
		}
		return &e
	})
}

// Chose is told of an option before the focused dropdown is given it.
func (w *LiveRecorder) Chose(ctx context.Context, label string) {
	if found, _ := w.find(ctx, nil); found.Target != "" {
		w.add(entry{Step: Step{Action: &SelectStep{Locator: found.locator(), Value: Values{label}}}})
	}
}

// Set is told of a value that the focused field was given by a picker.
func (w *LiveRecorder) Set(target, within, value string) {
	w.add(entry{Step: Step{Action: &TypeStep{Locator: Locate(target, within), Text: &value}}})
}

// Accepted is told of a dialog that the person has accepted. A step dismisses those that it does not mention.
func (w *LiveRecorder) Accepted(dialog browser.Dialog, answer string) {
	w.Driver.journal.amend(func(last *entry) *entry {
		if last.byPerson && dialog.Type != "alert" {
			last.Dialog = "accept"
			if dialog.Type == "prompt" {
				last.PromptText = &answer
			}
		}
		return nil
	})
}

func (w *LiveRecorder) add(e entry) {
	w.Driver.noteStatus()
	e.byPerson, e.at = true, w.Driver.Tab().Location().URL
	w.Driver.journal.add(e)
}

func (w *LiveRecorder) click(found personTarget, g browser.Gesture) {
	step := &ClickStep{Spot: Spot{Locator: found.locator()}, Buttons: Buttons{Modifiers: modifiersOf(g)}}
	if found.Target == "" {
		step.Point = &g.At
	}
	if g.Button != "left" {
		step.Button = g.Button
	}
	repeated := false
	w.Driver.journal.amend(func(last *entry) *entry {
		earlier, isClick := last.Action.(*ClickStep)
		repeated = g.Count > 1 && g.Count <= 3 && last.byPerson && isClick && earlier.Target == step.Target
		if repeated {
			again := *earlier
			again.Count = new(int(g.Count))
			last.Action = &again
		}
		return nil
	})
	if !repeated {
		w.add(entry{Step: Step{Action: step}})
	}
}

func modifiersOf(g browser.Gesture) (names []string) {
	for bit, name := range []string{"Alt", "Control", "Meta", "Shift"} {
		if g.Modifiers&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}
