package audit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sightline/browser"
	"sightline/snapshot"
)

const maxFrames, maxRedrawTime = 20, 1200 * time.Millisecond

// scene mirrors what audit.js gives for one document at one width. The page's scene takes in those of its frames.
type scene struct {
	snapshot.Receipt
	Defects    []defect      `json:"defects"`
	Layout     int           `json:"layout"`
	Scroll     browser.Point `json:"scroll"`
	Width      float64       `json:"width"`
	Height     float64       `json:"height"`
	PageWidth  float64       `json:"pageWidth"`
	PageHeight float64       `json:"pageHeight"`
	Texts      []prose       `json:"texts"`
	Inks       []ink         `json:"inks"`
	Pictures   []figure      `json:"pictures"`
	Overlays   []prose       `json:"overlays"`
	// Spared are the elements that have opted out, for a model that sees only pixels.
	Spared []subject `json:"spared"`
	Frames []frame   `json:"frames"`
	Blank  bool      `json:"blank"`

	documents []*browser.Document
}

// frame is an element that shows another document.
type frame struct {
	subject
	ID string `json:"id"`
	// Foreign frames are not the page's to mend, and Chromium does not paint them while they are out of view.
	Foreign bool `json:"foreign"`
	// Placement leads from the frame's viewport to the document that holds it, and Window is the part that shows there.
	Placement browser.Placement `json:"placement"`
	Window    browser.Box       `json:"window"`
}

// look gives the scene at a width. Unless whole, it has only what the rules of geometry find.
func (r *run) look(ctx context.Context, width int, whole bool) (*scene, error) {
	if err := r.resize(ctx, width); err != nil {
		return nil, err
	}
	s, err := r.inspect(ctx, r.top, whole, new(maxFrames))
	// A script may draw a chart anew some time after the width has changed. To wait at every width would be slow.
	if err == nil && slices.ContainsFunc(s.Defects, func(d defect) bool { return !r.groups[d.Group] || whole }) &&
		r.awaitRedrawing(ctx) {
		s, err = r.inspect(ctx, r.top, whole, new(maxFrames))
	}
	if err != nil {
		return nil, err
	}
	r.groups = map[string]bool{}
	for _, d := range s.Defects {
		r.groups[d.Group] = true
	}
	return s, nil
}

// awaitRedrawing waits for what the last change of width has set off, and reports whether there was anything.
func (r *run) awaitRedrawing(ctx context.Context) (waited bool) {
	for until := r.resized.Add(maxRedrawTime); time.Now().Before(until); waited = true {
		busy := false
		if err := r.top.Call(
			ctx,
			&busy,
			"audit.isRedrawing",
			r.resized.UnixMilli(),
			until.UnixMilli(),
			!waited,
		); err != nil ||
			!busy {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return waited
}

func (r *run) inspect(ctx context.Context, d *browser.Document, whole bool, framesLeft *int) (*scene, error) {
	s := &scene{documents: []*browser.Document{d}}
	args := snapshot.Args{"ignored": r.ignored, "sweeping": r.Widths.Sweep != nil, "whole": whole, "vision": r.Vision}
	if err := r.Observer.Call(ctx, d, s, "audit.inspect", args); err != nil {
		return nil, err
	}
	s.eachSubject(func(s *subject) { s.document = d })
	for _, f := range s.Frames {
		child := d.Child(f.ID)
		switch {
		case f.ignores("all"):
		case f.Foreign && r.wants(accessibility):
			r.note("frames of other origins were audited only for accessibility; audit each by its own address")
		case f.Foreign:
			r.note("frames of other origins were not audited; audit each by its own address")
		case *framesLeft == 0:
			r.note(fmt.Sprintf("only the first %d frames were audited", maxFrames))
		case child == nil:
			r.note("a frame had not loaded, and was not audited")
		default:
			*framesLeft--
			if inner, err := r.inspect(ctx, child, whole, framesLeft); err == nil {
				s.absorb(inner, f)
			} else if child.Gone() {
				r.note("a frame had not loaded, and was not audited")
			} else {
				return nil, err
			}
		}
	}
	return s, nil
}

func (s *scene) eachSubject(visit func(*subject)) {
	for i := range s.Defects {
		visit(&s.Defects[i].subject)
		visit(&s.Defects[i].Other)
	}
	for i := range s.Texts {
		visit(&s.Texts[i].subject)
	}
	for i := range s.Inks {
		visit(&s.Inks[i].subject)
	}
	for i := range s.Pictures {
		visit(&s.Pictures[i].subject)
	}
	for i := range s.Overlays {
		visit(&s.Overlays[i].subject)
	}
	for i := range s.Spared {
		visit(&s.Spared[i])
	}
}

// absorb adds a frame's scene, with each box moved to this document and cut to what the frame shows of it.
func (s *scene) absorb(inner *scene, f frame) {
	place := func(box browser.Box) browser.Box {
		box.X, box.Y = box.X-inner.Scroll.X, box.Y-inner.Scroll.Y
		return f.Placement.Box(box).Intersect(f.Window)
	}
	inner.Spared = slices.DeleteFunc(inner.Spared, func(s subject) bool { return place(s.Box).Empty() })
	inner.eachSubject(func(s *subject) {
		s.Box, s.Ignores = place(s.Box), s.Ignores+" "+f.Ignores
		if s.Box.Empty() {
			s.Box, s.outOfView = f.Box, true
		}
	})
	for _, d := range inner.Defects {
		d.Group = fmt.Sprint(d.Group, " in ", f.Ref)
		if d.Probe != nil {
			d.Probe = new(place(*d.Probe))
		}
		if !d.Finding.PageOnly {
			s.Defects = append(s.Defects, d)
		}
	}
	for _, text := range inner.Inks {
		for i, line := range text.Lines {
			text.Lines[i] = place(line)
		}
	}
	s.Texts, s.Inks, s.Pictures = append(
		s.Texts,
		inner.Texts...), append(
		s.Inks,
		inner.Inks...), append(
		s.Pictures,
		inner.Pictures...)
	s.Overlays, s.Spared, s.documents = append(
		s.Overlays,
		inner.Overlays...), append(
		s.Spared,
		inner.Spared...), append(
		s.documents,
		inner.documents...)
}

// figure is an image, a canvas or the like.
type figure struct {
	subject
	Tag    string `json:"tag"`
	URL    string `json:"url"`
	Broken bool   `json:"broken"`
}
