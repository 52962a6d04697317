package audit

import (
	"context"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/internal/page/settle"
	"sightline/snapshot"
)

var (
	jsInspect      = snapshot.Func1[inspection, scene]("audit.inspect")
	jsChangedSince = inpage.Func1[int64, bool]("audit.changedSince")
)

// maxRedrawTime is how long after a change of width a script may still be drawing a chart anew.
const maxRedrawTime = 1200 * time.Millisecond

// inspection mirrors Inspection in audit.js.
type inspection struct {
	Ignored  string `json:"ignored"`
	Sweeping bool   `json:"sweeping"`
	Whole    bool   `json:"whole"`
	Vision   bool   `json:"vision"`
	Unrolled bool   `json:"unrolled"`
}

// metrics are the sizes of a document and of its viewport.
type metrics struct {
	Scroll     browser.Point `json:"scroll"`
	Width      float64       `json:"width"`
	Height     float64       `json:"height"`
	PageWidth  float64       `json:"pageWidth"`
	PageHeight float64       `json:"pageHeight"`
}

// page is the box of the whole document.
func (m metrics) page() browser.Box { return browser.Box{Width: m.PageWidth, Height: m.PageHeight} }

// scene mirrors what audit.js gives for one document at one width. The page's scene takes in those of its frames.
type scene struct {
	metrics
	Defects []defect `json:"defects"`
	Frames  []frame  `json:"frames"`
	// Layout changes when the page switches to another layout.
	Layout   int      `json:"layout,omitzero"`
	Texts    []prose  `json:"texts,omitzero"`
	Inks     []ink    `json:"inks,omitzero"`
	Pictures []figure `json:"pictures,omitzero"`
	Overlays []prose  `json:"overlays,omitzero"`
	// Spared are the elements that have opted out, for a model that sees only pixels.
	Spared []subject `json:"spared,omitzero"`
	Blank  bool      `json:"blank,omitzero"`
	// HidesContent says that there are panes or frames which scroll.
	HidesContent bool `json:"hidesContent,omitzero"`
	// Partial says that the document has more than a scene can hold.
	Partial bool `json:"partial,omitzero"`

	documents []*browser.Document
}

// figure is an image, a canvas or the like.
type figure struct {
	subject
	Tag    string `json:"tag"`
	URL    string `json:"url,omitzero"`
	Broken bool   `json:"broken"`
}

// subjects lists all the elements that a scene names.
func (s *scene) subjects() []*subject {
	var all []*subject
	for i := range s.Defects {
		all = append(all, &s.Defects[i].subject, &s.Defects[i].Other)
	}
	for i := range s.Texts {
		all = append(all, &s.Texts[i].subject)
	}
	for i := range s.Inks {
		all = append(all, &s.Inks[i].subject)
	}
	for i := range s.Pictures {
		all = append(all, &s.Pictures[i].subject)
	}
	for i := range s.Overlays {
		all = append(all, &s.Overlays[i].subject)
	}
	for i := range s.Spared {
		all = append(all, &s.Spared[i])
	}
	return all
}

// look gives the scene at a width. Unless whole, it has only what the rules of geometry find.
func (r *run) look(ctx context.Context, width int, whole bool) (*scene, error) {
	if err := r.resize(ctx, width); err != nil {
		return nil, err
	}
	s, err := r.inspect(ctx, inspection{Whole: whole})
	if err != nil {
		return nil, err
	}

	// To wait at every width would be slow, so it is done only before a defect is believed.
	needsBelief := func(d defect) bool { return whole || !r.lastGroups[d.Group] }
	if slices.ContainsFunc(s.Defects, needsBelief) {
		s, err = r.afterRedrawing(ctx, s, whole)
		if err != nil {
			return nil, err
		}
	}

	r.lastGroups = map[string]bool{}
	for _, d := range s.Defects {
		r.lastGroups[d.Group] = true
	}
	return s, nil
}

// afterRedrawing waits for what the last change of width has set off, and looks again if the page has changed.
func (r *run) afterRedrawing(ctx context.Context, s *scene, whole bool) (*scene, error) {
	policy := settle.AfterInput(r.resized)
	policy.Limit = maxRedrawTime - time.Since(r.resized)
	if policy.Limit <= 0 {
		return s, nil
	}

	wasBusy := settle.Busy(ctx, r.Tab(), policy)
	if wasBusy {
		// What is still pending at the limit is no reason to pass the page: its defects are reported as they stand.
		if _, err := settle.Wait(ctx, r.Tab(), policy); err != nil {
			return nil, err
		}
	}
	changed, err := jsChangedSince(ctx, r.top, r.resized.UnixMilli())
	if err != nil {
		return nil, err
	}
	if !wasBusy && !changed {
		return s, nil
	}
	return r.inspect(ctx, inspection{Whole: whole})
}

// inspect gives the scene of the page and of its own frames. It fills in what the audit's request says.
func (r *run) inspect(ctx context.Context, request inspection) (*scene, error) {
	request.Ignored = strings.Join(r.Ignore, ",")
	request.Sweeping = r.isSweep()
	request.Vision = r.Vision

	s, err := r.gather(r.top, r.entersForLooks, func(d *browser.Document) (scene, error) {
		return jsInspect(ctx, r.Observer, d, request)
	})
	if err != nil {
		return nil, err
	}
	if s.Partial {
		r.report.Incomplete.Add("the page has more elements than one audit takes in; audit it with less on show")
	}
	return s, nil
}
