// Package shot takes every picture of a page: its viewport, all of it, one element, or a PDF.
//
// Take prepares the page, captures it, and puts it back. Each capture goes through one loop, in capture.go, which
// gives a picture only if the page was not disturbed and every mask is known to lie on its element.
package shot

import (
	"context"
	"fmt"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/internal/page/picture"
	"sightline/snapshot"
)

// Shot is a picture, with what it leaves out.
type Shot struct {
	picture.Picture
	// Area is the part of the page that it shows, in the top document's coordinates.
	Area browser.Box
	// Notes name what is left out knowingly, such as the rest of an endless feed.
	Notes []string
	// Incomplete names what had not arrived. Such a picture must not become a baseline, or be cached.
	Incomplete incomplete.List
}

// camera takes one picture.
type camera struct {
	Request
	observer *snapshot.Observer
	top      *browser.Document
	// page is the top document as it was last measured.
	page metrics

	masks targetSet
	// secrets are those declared for the session. Every picture has them painted over.
	secrets []string
	hidden  []snapshot.Element
	undoing []undo
	staged  bool

	notes      []string
	incomplete incomplete.List
}

type measuredWithFonts struct {
	FontsLoaded bool    `json:"fontsLoaded"`
	Page        metrics `json:"page"`
}

var jsMeasureWithFonts = inpage.Func[measuredWithFonts]("picture.measureWithFonts")

// Take pictures the tab. Its scroll positions and focus are the same afterwards.
// It ends soon after ctx does, even if the page no longer answers.
func Take(ctx context.Context, observer *snapshot.Observer, tab *browser.Tab, r Request) (Shot, error) {
	if _, err := r.Validate(); err != nil {
		return Shot{}, err
	}
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (Shot, error) {
		c := &camera{
			Request:  r.withDefaults(),
			observer: observer,
			top:      top,
			masks:    newTargetSet("mask", r.Mask),
			secrets:  observer.Secrets().Declared(),
		}
		shot, err := c.take(ctx)
		restoreErr := c.restoreTo(ctx, 0)
		if err != nil {
			return Shot{}, err
		}
		if restoreErr != nil {
			c.note("the page did not answer afterwards, so it may not have been put back as it was")
		}
		shot.Notes = append(c.masks.notes(), c.notes...)
		shot.Incomplete = c.incomplete
		return shot, nil
	})
}

func (c *camera) take(ctx context.Context) (Shot, error) {
	if c.Element != nil && c.Element.Document.Gone() {
		return Shot{}, c.errElementLeft()
	}
	if err := c.prepare(ctx); err != nil {
		return Shot{}, err
	}
	if c.needsUnfolding() {
		return c.takeUnfolded(ctx)
	}

	area, err := c.area(ctx)
	if err != nil {
		return Shot{}, err
	}
	return c.paint(ctx, area)
}

func (c *camera) prepare(ctx context.Context) error {
	if err := c.holdStill(ctx); err != nil {
		return err
	}
	if c.AsItIs {
		return c.measure(ctx)
	}

	measured, err := jsMeasureWithFonts(ctx, c.top)
	if err != nil {
		return err
	}
	if !measured.FontsLoaded {
		c.incomplete.Add("a web font had not loaded")
	}
	c.page = measured.Page.fromLeftEdge()
	return nil
}

// needsUnfolding reports a picture that may show more than the viewport does now.
func (c *camera) needsUnfolding() bool {
	switch {
	case c.AsItIs, c.Surroundings > 0:
		return false
	case c.FullPage, c.Element != nil, c.Format == "pdf":
		return true
	case c.Clip != nil:
		return !encloses(c.page.viewport(), c.Clip.box())
	}
	return false
}

// stage tells the caller, once, that the page stands as it will be pictured.
func (c *camera) stage(ctx context.Context, area browser.Box) error {
	if c.OnStage == nil || c.staged {
		return nil
	}
	c.staged = true
	masked, err := c.masks.match(ctx, c.observer, c.top.Tab())
	if err != nil {
		return err
	}
	return c.OnStage(ctx, Stage{Area: area, Covered: append(masked, c.hidden...)})
}

func (c *camera) note(format string, args ...any) {
	// A wide element is pictured in several parts, and each may have the same to say.
	if sentence := fmt.Sprintf(format, args...); !slices.Contains(c.notes, sentence) {
		c.notes = append(c.notes, sentence)
	}
}

func (c *camera) errElementLeft() error {
	return fault.New(fault.StaleRef, "%s left the page; take a new snapshot", c.Element)
}

// MissingStyles names each style sheet of the tab that failed to load. A page without them is not as it is meant to be.
func MissingStyles(tab *browser.Tab) []string {
	var sentences []string
	for _, document := range tab.Documents() {
		for _, request := range document.FailedResources() {
			if request.Type == "stylesheet" {
				address := scrub.Clip(scrub.Address(request.URL), 200)
				sentences = append(sentences, fmt.Sprintf("the style sheet %s did not load", address))
			}
		}
	}
	return sentences
}
