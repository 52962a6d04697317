package audit

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/base/poll"
	"sightline/internal/inpage"
	"sightline/internal/page/shot"
	"sightline/snapshot"
)

var (
	jsBeginWalk    = inpage.Func[inpage.Nothing]("tabbing.begin")
	jsStop         = inpage.Func[stop]("tabbing.stop")
	jsSkipStop     = inpage.Func[inpage.Nothing]("tabbing.skip")
	jsShowStop     = inpage.Func2[int, bool, inpage.Nothing]("tabbing.show")
	jsConfines     = inpage.Func1[[]int, bool]("tabbing.confines")
	jsBlame        = inpage.Func2[int, string, inpage.Nothing]("tabbing.blame")
	jsRestoreFocus = inpage.Func[inpage.Nothing]("tabbing.restore")
	jsWalkFaults   = snapshot.Func1[bool, scene]("tabbing.faults")
)

const (
	// maxPresses ends the walk in a feed that grows as the focus goes down it.
	maxPresses = 5000
	// A date field or a player has several stops of its own, so Tab may stay on an element this many times.
	maxStay = 12
	// Between frames of different processes the focus is, for a moment, nowhere or still where it was.
	focusCrossingTime = 50 * time.Millisecond
)

// stop is where the focus is, as tabbing.js says. The zero value is nowhere in the page.
type stop struct {
	Number int `json:"number"`
	// Frame is set if the element is a frame.
	Frame string `json:"frame,omitzero"`
	// Shows says that styles prove that the focus shows.
	Shows bool `json:"shows,omitzero"`
	// Build is the same for elements that are built alike, or empty.
	Build string `json:"build,omitzero"`
	// KeepsTab says that Tab is not how one leaves it, so the walk steps over it.
	KeepsTab bool `json:"keepsTab,omitzero"`

	document *browser.Document
	// outer is the number, in the top document, of the element or of the frame that holds it.
	outer int
}

func (s stop) is(other stop) bool { return s.Number == other.Number && s.document == other.document }

func (s stop) isNowhere() bool { return s.Number == 0 }

func (s stop) blame(ctx context.Context, rule string) error {
	_, err := jsBlame(ctx, s.document, s.Number, rule)
	return err
}

// walk presses Tab until the focus has been round the page.
type walk struct {
	*run
	// showsByBuild holds what the pictures said of elements that are built alike.
	showsByBuild map[string]bool
}

// tabThrough finds what only pressing keys can show.
func (r *run) tabThrough(ctx context.Context, documents []*browser.Document) ([]defect, error) {
	complete, err := r.walkAndRestore(ctx, documents)
	if err != nil {
		return nil, err
	}
	found, err := r.gather(r.top, r.entersForAccessibility, func(d *browser.Document) (scene, error) {
		return jsWalkFaults(ctx, r.Observer, d, complete)
	})
	if err != nil {
		return nil, err
	}
	return found.Defects, nil
}

func (r *run) walkAndRestore(ctx context.Context, documents []*browser.Document) (complete bool, err error) {
	if err := callInEach(ctx, documents, jsBeginWalk); err != nil {
		return false, err
	}
	defer r.putBack(ctx, "its focus", func(ctx context.Context) error {
		// The top document comes last, so that the focus ends where it says.
		innermostFirst := slices.Clone(documents)
		slices.Reverse(innermostFirst)
		return callInEach(ctx, innermostFirst, jsRestoreFocus)
	})

	w := &walk{run: r, showsByBuild: map[string]bool{}}
	return w.goRound(ctx)
}

// goRound reports whether Tab came back to its first stop, with nothing in its way.
func (w *walk) goRound(ctx context.Context) (complete bool, err error) {
	last, err := w.focus(ctx)
	if err != nil {
		return false, err
	}

	var path []stop
	stayed := 0
	hasTime := shareOfTime(ctx)
	for presses := 0; presses < maxPresses && hasTime(); presses++ {
		now, err := w.advance(ctx, last)
		if err != nil {
			return false, err
		}
		if presses > 0 && now.is(last) {
			stayed++
		} else {
			stayed = 0
		}
		last = now

		if stayed > 0 && stayed < maxStay {
			continue
		}
		if stayed > 0 && now.isNowhere() {
			return true, nil // the page has no stop at all
		}
		if seen := slices.IndexFunc(path, now.is); seen >= 0 && !now.isNowhere() {
			return w.judgeRound(ctx, path[seen:])
		}
		path = append(path, now)
		if err := w.judgeFocus(ctx, now); err != nil {
			return false, err
		}
	}
	w.outOfTime(fmt.Sprintf("follow Tab through more than %d stops", len(path)))
	return false, nil
}

func (w *walk) press(ctx context.Context, key string) error {
	chord, err := browser.ParseChord(key)
	if err != nil {
		return err
	}
	return w.Tab().Press(ctx, chord)
}

func (w *walk) leave(ctx context.Context, from stop) error {
	if !from.KeepsTab {
		return w.press(ctx, "Tab")
	}
	_, err := jsSkipStop(ctx, from.document)
	return err
}

// advance moves the focus on, and says where it lands.
func (w *walk) advance(ctx context.Context, from stop) (stop, error) {
	if err := w.leave(ctx, from); err != nil {
		return stop{}, err
	}
	now, err := w.focus(ctx)
	if err != nil {
		return stop{}, err
	}

	mayBeCrossing := now.isNowhere() || now.Frame != "" || now.is(from)
	if !mayBeCrossing || len(w.Tab().Documents()) == 1 {
		return now, nil
	}
	if err := poll.Sleep(ctx, focusCrossingTime); err != nil {
		return stop{}, err
	}
	return w.focus(ctx)
}

// focus finds the innermost element that has the focus.
func (w *walk) focus(ctx context.Context) (stop, error) {
	var found stop
	for d := w.top; d != nil; d = d.Child(found.Frame) {
		inner, err := jsStop(ctx, d)
		if err := unlessFrameGone(d, err); err != nil {
			return stop{}, err
		}
		if inner.isNowhere() {
			break
		}

		inner.document = d
		inner.outer = found.outer
		if d.IsTop() {
			inner.outer = inner.Number
		}
		found = inner
		if found.Frame == "" {
			break
		}
	}
	return found, nil
}

// judgeRound judges the stops that Tab goes round.
// They are a trap if they leave out a part of the page, and Escape is no way out.
func (w *walk) judgeRound(ctx context.Context, round []stop) (complete bool, err error) {
	if slices.ContainsFunc(round, stop.isNowhere) {
		return true, nil // the focus left the page, and came back at its start
	}

	var numbers []int
	for _, s := range round {
		numbers = append(numbers, s.outer)
	}
	confines, err := jsConfines(ctx, w.top, numbers)
	if err != nil || !confines || round[0].KeepsTab {
		return false, err
	}

	if err := w.press(ctx, "Escape"); err != nil {
		return false, err
	}
	for range round {
		now, err := w.advance(ctx, stop{})
		if err != nil || !slices.ContainsFunc(round, now.is) {
			return false, err
		}
	}
	return false, round[0].blame(ctx, "keyboard-trap")
}

func (w *walk) judgeFocus(ctx context.Context, s stop) error {
	if s.isNowhere() || s.Shows {
		return nil
	}
	shows, known := w.showsByBuild[s.Build]
	if !known || s.Build == "" {
		var err error
		shows, err = w.focusShows(ctx, s)
		if err != nil {
			return err
		}
		w.showsByBuild[s.Build] = shows
	}
	if shows {
		return nil
	}
	return s.blame(ctx, "focus-visible")
}

// focusShows pictures the viewport with the focus and without, and gives the focus back.
func (w *walk) focusShows(ctx context.Context, s stop) (bool, error) {
	focused, err := w.pictureStop(ctx, s, true)
	if err != nil {
		return false, err
	}
	unfocused, err := w.pictureStop(ctx, s, false)
	if err != nil {
		return false, err
	}
	if _, err := jsShowStop(ctx, s.document, s.Number, true); err != nil {
		return false, err
	}
	return !bytes.Equal(focused, unfocused), nil
}

func (w *walk) pictureStop(ctx context.Context, s stop, withFocus bool) ([]byte, error) {
	if _, err := jsShowStop(ctx, s.document, s.Number, withFocus); err != nil {
		return nil, err
	}
	taken, err := shot.Take(ctx, w.Observer, w.Tab(), shot.Request{AsItIs: true, Format: "jpeg", Quality: 90})
	return taken.Data, err
}
