package recording

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
)

const (
	// A press that ends further away than this is a drag.
	clickSlack = 8
	// hoverInterval is how often, at most, a moving mouse has the page searched for what a hover has shown.
	hoverInterval = 40 * time.Millisecond
	tripleClick   = 3
)

var (
	jsFind  = inpage.Func1[*browser.Point, personTarget]("journal.find")
	jsMoved = inpage.Func[inpage.Nothing]("hovers.moved")
	jsTyped = inpage.Func[*typedText]("journal.typed")
)

// locator names an element as a check file does.
type locator struct {
	Target string `json:"target"`
	Within string `json:"within"`
	Name   string `json:"name"`
}

func (l locator) step(action string) Step {
	return Step{Action: action, Target: l.Target, Within: l.Within}
}

// personTarget is what a person's gesture aims at. It has no Target where only the point tells what was meant.
type personTarget struct {
	locator
	// Frame is set instead of all else when the gesture goes into a frame.
	Frame string `json:"frame"`
	// Editing is "line" in a text field, and "lines" where Enter is a part of the text.
	Editing string `json:"editing"`
	// Hovers are what must be under the mouse, in turn, for it to show.
	Hovers []locator `json:"hovers"`
}

// typedText is what a key has made of a field's text.
type typedText struct {
	locator
	Text   string `json:"text"`
	Secret bool   `json:"secret"`
}

// LiveRecorder adds what a person does in the live view to a journal. It serves one view, whose calls must not overlap.
type LiveRecorder struct {
	Journal *Journal
	// Tab gives the session's current tab.
	Tab func() *browser.Tab

	pressedAt browser.Point
	// isPressed is false at a release whose press the page never got, as on a native dropdown.
	isPressed bool
	lookedAt  time.Time
	// typingIn is the document whose field has had keys since its text was last read.
	typingIn *browser.Document
}

// Before is told of a gesture before the page is, while what it aims at is still there.
func (r *LiveRecorder) Before(ctx context.Context, gesture browser.Gesture) {
	switch gesture.Type {
	case "mousemove":
		r.move(ctx)
	case "mousedown":
		r.press(ctx, gesture)
	case "mouseup":
		r.release(gesture)
	case "keydown", "text":
		r.key(ctx, gesture)
	}
}

// find asks for the element at a point, or else the focused one, through any frames.
func (r *LiveRecorder) find(ctx context.Context, at *browser.Point) (personTarget, *browser.Document, error) {
	documents := r.Tab().Documents()
	if len(documents) == 0 {
		return personTarget{}, nil, browser.ErrGone
	}
	for document := documents[0]; document != nil; {
		point, err := pointIn(ctx, document, at)
		if err != nil {
			return personTarget{}, nil, err
		}
		found, err := jsFind(ctx, document, point)
		if err != nil || found.Frame == "" {
			return found, document, err
		}
		document = document.Child(found.Frame)
	}
	return personTarget{}, nil, browser.ErrGone
}

// pointIn turns a point of the tab's viewport into one of a document's. It keeps nil.
func pointIn(ctx context.Context, document *browser.Document, at *browser.Point) (*browser.Point, error) {
	if at == nil {
		return nil, nil
	}
	placement, _, err := document.Placement(ctx)
	if err != nil {
		return nil, err
	}
	return new(placement.Inverse().Point(*at)), nil
}

func (r *LiveRecorder) move(ctx context.Context) {
	documents := r.Tab().Documents()
	if len(documents) == 0 || r.isPressed || time.Since(r.lookedAt) < hoverInterval {
		return
	}
	// If the page does not answer, the next move or press makes up for this look.
	if _, err := jsMoved(ctx, documents[0]); err == nil {
		r.lookedAt = time.Now()
	}
}

func (r *LiveRecorder) press(ctx context.Context, gesture browser.Gesture) {
	r.pressedAt, r.isPressed = gesture.At, true
	found, _, err := r.find(ctx, &gesture.At)
	click := found.step("click")
	if err != nil || click.Target == "" {
		click = Step{Action: "click", Point: &gesture.At}
	}
	click.Modifiers = modifiersOf(gesture)
	if gesture.Button != "left" {
		click.Button = gesture.Button
	}

	if r.countsAsRepeat(click, int(gesture.Count)) {
		return
	}
	for _, hover := range found.Hovers {
		r.add(Entry{Step: hover.step("hover")})
	}
	r.add(Entry{Step: click})
}

// countsAsRepeat makes the last click a double or a triple one, if this is the rest of it.
func (r *LiveRecorder) countsAsRepeat(click Step, count int) bool {
	if count < 2 || count > tripleClick {
		return false
	}
	return r.Journal.amend(func(last *Entry) bool {
		if last.Step.Action != "click" || last.Step.Target != click.Target {
			return false
		}
		last.Step.Count = &count
		return true
	})
}

// release makes the last click a drag, if the mouse has moved since.
func (r *LiveRecorder) release(gesture browser.Gesture) {
	wasPressed := r.isPressed
	r.isPressed = false
	from, to := r.pressedAt, gesture.At
	if !wasPressed || math.Hypot(to.X-from.X, to.Y-from.Y) <= clickSlack {
		return
	}
	r.Journal.amend(func(last *Entry) bool {
		if last.Step.Action != "click" {
			return false
		}
		destination := fmt.Appendf(nil, `{"x":%g,"y":%g}`, to.X, to.Y)
		last.Step = Step{Action: "drag", Point: &from, To: destination}
		return true
	})
}

var (
	// silentKeys do nothing by themselves.
	silentKeys = []string{"Shift", "Control", "Alt", "Meta", "CapsLock", "Dead", "Process", "Unidentified"}
	// These keys are commands even in a text: the first in any, and the second in a field of one line.
	commandKeys       = []string{"Tab", "Escape"}
	commandKeysInLine = []string{"Enter", "ArrowDown", "ArrowUp"}
)

func (r *LiveRecorder) key(ctx context.Context, gesture browser.Gesture) {
	if slices.Contains(silentKeys, gesture.Key) {
		return
	}
	found, document, err := r.find(ctx, nil)
	if err != nil {
		r.noteGap()
		return // it may be a letter of a password, which must not become a step of its own
	}
	isCommand := slices.Contains(commandKeys, gesture.Key) ||
		found.Editing == "line" && slices.Contains(commandKeysInLine, gesture.Key)
	if found.Editing != "" && !isCommand {
		r.typingIn = document
		return
	}
	if gesture.Type == "keydown" {
		keys := append(modifiersOf(gesture), cmp.Or(strings.TrimSpace(gesture.Key), "Space"))
		r.add(Entry{Step: Step{Action: "press", Key: strings.Join(keys, "+")}})
	}
}

// After is told once the page has handled the gesture.
func (r *LiveRecorder) After(ctx context.Context) {
	document := r.typingIn
	if document == nil {
		return
	}
	r.typingIn = nil
	typed, err := jsTyped(ctx, document)
	if err != nil {
		r.noteGap()
		return
	}
	if typed == nil {
		return
	}

	entry := Entry{Step: typed.step("type")}
	entry.Step.Text = &typed.Text
	if typed.Secret {
		entry.SecretField = cmp.Or(typed.Name, "secret")
	}
	// A type step focuses its field and replaces all of its text, so it stands for a click and for earlier keys too.
	replaced := r.Journal.amend(func(last *Entry) bool {
		isSameField := last.Step.Target == typed.Target && last.Step.Within == typed.Within
		if !isSameField || last.Step.Action != "type" && last.Step.Action != "click" {
			return false
		}
		last.Step, last.SecretField = entry.Step, entry.SecretField
		return true
	})
	if !replaced {
		r.add(entry)
	}
}

// Chose is told of an option before the focused dropdown is given it.
func (r *LiveRecorder) Chose(ctx context.Context, label string) {
	found, _, err := r.find(ctx, nil)
	if err != nil || found.Target == "" {
		r.noteGap()
		return
	}
	step := found.step("select")
	step.Value = scrub.AppendQuote(nil, label)
	r.add(Entry{Step: step})
}

// Set is told of a value that the focused field was given by a picker.
func (r *LiveRecorder) Set(target, within, value string) {
	r.add(Entry{Step: Step{Action: "type", Target: target, Within: within, Text: &value}})
}

// Accepted is told of a dialog that the person has accepted. A step dismisses those that it does not mention.
func (r *LiveRecorder) Accepted(dialog browser.Dialog, answer string) {
	if dialog.Type == "alert" {
		return
	}
	r.Journal.amend(func(last *Entry) bool {
		last.Step.Dialog = "accept"
		if dialog.Type == "prompt" {
			last.Step.PromptText = &answer
		}
		return true
	})
}

func (r *LiveRecorder) noteGap() {
	r.Journal.NoteGap("the page did not answer while the person typed or chose something, so a step may be missing")
}

func (r *LiveRecorder) add(entry Entry) {
	location := r.Tab().Location()
	entry.Loaded = r.Tab().Loaded()
	entry.At = location.URL
	entry.Acts = true
	entry.byPerson = true
	r.Journal.NoteStatus(location.Status)
	r.Journal.Add(entry)
}

func modifiersOf(gesture browser.Gesture) []string {
	var names []string
	for bit, name := range []string{"Alt", "Control", "Meta", "Shift"} {
		if gesture.Modifiers&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}
