package audit

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"sightline/browser"
	"sightline/snapshot"
)

const (
	maxPresses = 400
	// A date field or a player has several stops of its own, so Tab may stay on an element this many times.
	maxStay = 12
	// Where styles do not prove that the focus shows, it costs two pictures to find out.
	maxPictured = 24
)

// stop is where the focus is, as tabbing.js says. The zero value is nowhere in the page.
type stop struct {
	Number int    `json:"number"`
	Frame  string `json:"frame"`
	Shows  bool   `json:"shows"`
	Build  string `json:"build"`
	Editor bool   `json:"editor"`

	document *browser.Document
	// outer is the number, in the top document, of the element or of the frame that holds it.
	outer int
}

func (s stop) is(other stop) bool { return s.Number == other.Number && s.document == other.document }

// walk presses Tab until the focus has been round the page.
type walk struct {
	*run
	// shows holds what the pictures said of elements that are built alike.
	shows    map[string]bool
	pictured int
}

// tabThrough finds what only pressing keys can show. It puts the focus and the scroll positions back.
func (r *run) tabThrough(ctx context.Context, documents []*browser.Document) ([]defect, error) {
	for _, d := range documents {
		if err := d.Call(ctx, nil, "tabbing.begin"); err != nil && !d.Gone() {
			return nil, err
		}
	}
	complete, err := (&walk{run: r, shows: map[string]bool{}}).round(ctx)
	cleanup, cancel := cleanupContext(ctx)
	defer cancel()
	for _, d := range slices.Backward(documents) {
		_ = d.Call(cleanup, nil, "tabbing.restore")
	}
	if err != nil {
		return nil, err
	}
	found, err := r.eachDocument(r.top, new(maxFrames), func(d *browser.Document, s *scene) error {
		return r.Observer.Call(ctx, d, s, "tabbing.faults", snapshot.Args{"complete": complete})
	})
	if err != nil {
		return nil, err
	}
	return found.Defects, nil
}

// round reports whether Tab came back to its first stop, with nothing in its way.
func (w *walk) round(ctx context.Context) (complete bool, err error) {
	var path []stop
	last, err := w.focus(ctx)
	if err != nil {
		return false, err
	}
	stayed := 0
	for presses, hasTime := 0, shareOfTime(ctx); presses < maxPresses && hasTime(); presses++ {
		now, err := w.advance(ctx, last)
		if err != nil {
			return false, err
		}
		if stayed++; !now.is(last) || presses == 0 {
			stayed = 0
		}
		last = now
		seen := slices.IndexFunc(path, now.is)
		switch {
		case stayed > 0 && stayed < maxStay:
		case now.Number == 0 && stayed > 0:
			return true, nil
		case now.Number != 0 && seen >= 0:
			return w.closes(ctx, path[seen:])
		default:
			path = append(path, now)
			if err := w.judgeFocus(ctx, now); err != nil {
				return false, err
			}
		}
	}
	w.note(fmt.Sprintf("Tab was followed through only %d stops", len(path)))
	return false, nil
}

func (w *walk) press(ctx context.Context, key string) error {
	chord, err := browser.ParseChord(key)
	if err != nil {
		return err
	}
	return w.Tab().Press(ctx, chord)
}

func (w *walk) advance(ctx context.Context, from stop) (_ stop, err error) {
	if from.Editor {
		err = from.document.Call(ctx, nil, "tabbing.skipEditor")
	} else {
		err = w.press(ctx, "Tab")
	}
	if err != nil {
		return stop{}, err
	}
	now, err := w.focus(ctx)
	// Between frames of different processes the focus is, for a moment, nowhere or still where it was.
	if err == nil && len(w.Tab().Documents()) > 1 && (now.Number == 0 || now.Frame != "" || now.is(from)) {
		time.Sleep(50 * time.Millisecond)
		return w.focus(ctx)
	}
	return now, err
}

// focus finds the innermost element that has the focus.
func (w *walk) focus(ctx context.Context) (found stop, err error) {
	for d := w.top; d != nil; d = d.Child(found.Frame) {
		inner := stop{document: d, outer: found.outer}
		if err := d.Call(ctx, &inner, "tabbing.stop"); err != nil && (d.IsTop() || !d.Gone()) {
			return stop{}, err
		} else if inner.Number == 0 {
			break
		} else if d.IsTop() {
			inner.outer = inner.Number
		}
		if found = inner; found.Frame == "" {
			break
		}
	}
	return found, nil
}

// closes judges the stops that Tab goes round. They are a trap if they leave out a part of the page, and Escape is no way out.
func (w *walk) closes(ctx context.Context, round []stop) (complete bool, err error) {
	var outer []int
	for _, s := range round {
		if s.Number == 0 {
			return true, nil
		}
		outer = append(outer, s.outer)
	}
	confines := false
	if err := w.top.Call(ctx, &confines, "tabbing.confines", outer); err != nil || !confines || round[0].Editor {
		return false, err
	}
	if err := w.press(ctx, "Escape"); err != nil {
		return false, err
	}
	for range len(round) {
		now, err := w.advance(ctx, stop{})
		if err != nil || !slices.ContainsFunc(round, now.is) {
			return false, err
		}
	}
	return false, round[0].document.Call(ctx, nil, "tabbing.blame", round[0].Number, "keyboard-trap")
}

// judgeFocus pictures the viewport with the focus and without.
func (w *walk) judgeFocus(ctx context.Context, s stop) error {
	if s.Number == 0 || s.Shows {
		return nil
	}
	shows, known := w.shows[s.Build]
	if !known || s.Build == "" {
		if w.pictured == maxPictured {
			w.note(fmt.Sprintf("whether the focus shows was pictured for only %d kinds of control", maxPictured))
			return nil
		}
		w.pictured++
		var pictures [2][]byte
		for i := range pictures {
			err := s.document.Call(ctx, nil, "tabbing.show", s.Number, i == 0)
			if err == nil {
				pictures[i], err = w.Tab().Screenshot(ctx, browser.Shot{Format: "jpeg", Quality: 90})
			}
			if err != nil {
				return err
			}
		}
		if err := s.document.Call(ctx, nil, "tabbing.show", s.Number, true); err != nil {
			return err
		}
		shows = !bytes.Equal(pictures[0], pictures[1])
		w.shows[s.Build] = shows
	}
	if shows {
		return nil
	}
	return s.document.Call(ctx, nil, "tabbing.blame", s.Number, "focus-visible")
}
