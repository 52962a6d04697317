package audit

import (
	"fmt"
	"slices"

	"sightline/browser"
)

const maxFrames = 100

// frame is an element that shows another document.
type frame struct {
	subject
	ID string `json:"id,omitzero"`
	// Foreign frames are not the page's to mend, and Chromium does not paint them while they are out of view.
	Foreign bool `json:"foreign"`
	// Away says that a pane has to be scrolled for all of the frame to show.
	Away bool `json:"away"`
	// Placement leads from the frame's viewport to the document that holds it, and Window is the part that shows there.
	Placement browser.Placement `json:"placement,omitzero"`
	Window    browser.Box       `json:"window,omitzero"`
}

// entersForLooks reports a frame whose looks are audited with the page's.
func (r *run) entersForLooks(f frame) bool {
	switch {
	case f.ignores("all"):
		return false
	case f.Foreign && r.wants(accessibility):
		r.note("frames of other origins were audited only for accessibility; audit each by its own address")
	case f.Foreign:
		r.note("frames of other origins were not audited; audit each by its own address")
	}
	return !f.Foreign
}

func (r *run) entersForAccessibility(f frame) bool { return !f.ignores(accessibility) }

// gathering joins the scenes of a page and of its frames into one.
type gathering struct {
	report *Report
	enters func(frame) bool
	ask    func(*browser.Document) (scene, error)
	frames int
}

// gather asks a document for its scene, and then each frame that is to be entered.
func (r *run) gather(
	top *browser.Document,
	enters func(frame) bool,
	ask func(*browser.Document) (scene, error),
) (*scene, error) {
	g := &gathering{report: &r.report, enters: enters, ask: ask}
	return g.sceneOf(top)
}

func (g *gathering) sceneOf(d *browser.Document) (*scene, error) {
	s, err := g.ask(d)
	if err != nil {
		return nil, err
	}
	s.documents = []*browser.Document{d}
	for _, named := range s.subjects() {
		named.document = d
	}

	for _, f := range s.Frames {
		if !g.enters(f) {
			continue
		}
		if err := g.addFrame(&s, f, d.Child(f.ID)); err != nil {
			return nil, err
		}
	}
	return &s, nil
}

func (g *gathering) addFrame(outer *scene, f frame, d *browser.Document) error {
	const notLoaded = "a frame had not loaded, and was not audited; wait for it, or name it in ignore"
	if d == nil {
		g.report.Incomplete.Add(notLoaded)
		return nil
	}
	if g.frames == maxFrames {
		g.report.Incomplete.Add("only the first %d frames were audited; name some in ignore", maxFrames)
		return nil
	}
	g.frames++

	inner, err := g.sceneOf(d)
	if err != nil && d.Gone() {
		g.report.Incomplete.Add(notLoaded)
		return nil
	}
	if err != nil {
		return err
	}
	inner.moveInto(f)
	outer.absorb(inner)
	return nil
}

// moveInto moves each box of a frame's scene to the document that holds it, cut to what the frame shows.
func (s *scene) moveInto(f frame) {
	move := func(box browser.Box) browser.Box {
		box.X -= s.Scroll.X
		box.Y -= s.Scroll.Y
		return f.Placement.Box(box).Intersect(f.Window)
	}

	s.Spared = slices.DeleteFunc(s.Spared, func(spared subject) bool { return move(spared.Box).Empty() })
	for _, named := range s.subjects() {
		shown := move(named.shownAt())
		named.Box = move(named.Box)
		named.Ignores += " " + f.Ignores
		if shown.Empty() {
			named.Pane = new(f.shownAt())
		} else if named.Pane != nil {
			named.Pane = &shown
		}
	}

	s.Defects = slices.DeleteFunc(s.Defects, func(d defect) bool { return d.Finding.PageOnly })
	for i := range s.Defects {
		d := &s.Defects[i]
		d.Group = fmt.Sprint(d.Group, " in ", f.Ref)
		d.Away = d.Away || f.Away
		if d.Probe != nil {
			d.Probe = new(move(*d.Probe))
		}
	}
	for i := range s.Inks {
		text := &s.Inks[i]
		text.Away = text.Away || f.Away
		for n, line := range text.Lines {
			text.Lines[n] = move(line)
		}
	}
}

func (s *scene) absorb(inner *scene) {
	s.Defects = append(s.Defects, inner.Defects...)
	s.Texts = append(s.Texts, inner.Texts...)
	s.Inks = append(s.Inks, inner.Inks...)
	s.Pictures = append(s.Pictures, inner.Pictures...)
	s.Overlays = append(s.Overlays, inner.Overlays...)
	s.Spared = append(s.Spared, inner.Spared...)
	s.documents = append(s.documents, inner.documents...)
	s.HidesContent = s.HidesContent || inner.HidesContent
	s.Partial = s.Partial || inner.Partial
}
