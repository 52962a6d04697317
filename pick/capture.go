// Package pick says what lies at a point or in a region of a page's picture: the elements, their pixels, and their source.
package pick

import (
	"context"
	"crypto/rand"
	"image"
	"slices"
	"strings"
	"sync"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/picture"
	"sightline/internal/page/source"
	"sightline/snapshot"
)

const keptCaptures = 8

// Picker makes and keeps the captures of one session. Calls must not overlap, except those to Find.
type Picker struct {
	observer *snapshot.Observer
	sources  *source.Resolver

	mu       sync.Mutex
	captures []*Capture
	held     *Capture
}

// New returns a Picker that shares its refs with an Observer. With nil sources, picks say nothing of source files.
func New(observer *snapshot.Observer, sources *source.Resolver) *Picker {
	return &Picker{observer: observer, sources: sources}
}

// Capture is a picture of a viewport, with a record in the page of what it showed.
type Capture struct {
	ID string `json:"capture_id"`
	// Revision counts the changes to the document before the picture.
	Revision int `json:"revision"`
	// Width and Height are the viewport's, in CSS pixels. The picture has Scale times as many.
	Width  int           `json:"width"`
	Height int           `json:"height"`
	Scale  float64       `json:"scale"`
	Scroll browser.Point `json:"scroll"`
	URL    string        `json:"url"`
	Time   time.Time     `json:"captured_at"`
	// JPEG is the picture.
	JPEG []byte `json:"-"`

	document *browser.Document
	decoded  image.Image // guarded by the Picker's mu
}

// Capture pictures the tab's viewport, as a JPEG of a quality from 1 to 100.
func (p *Picker) Capture(ctx context.Context, tab *browser.Tab, quality int) (*Capture, error) {
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (*Capture, error) {
		c := &Capture{
			ID:       "c" + strings.ToLower(rand.Text()[:10]),
			document: top,
			URL:      p.observer.Hide(scrub.Address(tab.Location().URL)),
			Time:     time.Now(),
		}
		// The record comes first. A change before the picture then makes a pick stale, and not wrong.
		err := top.Call(ctx, c, "capture.record", c.ID)
		for _, d := range tab.Documents() {
			if !d.IsTop() {
				bounded, cancel := context.WithTimeout(ctx, time.Second)
				_ = d.Call(bounded, nil, "capture.record", c.ID) // a frame with no record is stale when picked
				cancel()
			}
		}
		if err == nil {
			c.JPEG, err = tab.Screenshot(ctx, browser.Shot{Format: "jpeg", Quality: quality})
		}
		if err != nil {
			return nil, err
		}
		size, err := picture.Dimensions(c.JPEG)
		c.Scale = float64(size.Width) / float64(c.Width)
		if tab.Context().Device().Viewport.Width == c.Width {
			c.Scale = max(1, tab.Context().Device().Scale) // the picture's width is rounded, and this is not
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.captures = append(p.captures[max(0, len(p.captures)-keptCaptures+1):], c)
		return c, err
	})
}

// Hold keeps one capture beyond the last eight, so that an agent's pictures cannot push out the one that a person is writing on.
func (p *Picker) Hold(c *Capture) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held = c
}

// Find returns one of the last eight captures, or the held one.
func (p *Picker) Find(id string) (*Capture, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.held != nil && p.held.ID == id {
		return p.held, nil
	}
	if i := slices.IndexFunc(p.captures, func(c *Capture) bool { return c.ID == id }); i >= 0 {
		return p.captures[i], nil
	}
	return nil, fault.New(
		fault.NotFound,
		"the session has no capture %s, and keeps only its last %d; capture again",
		scrub.Quote(scrub.Clip(id, 40)),
		keptCaptures,
	)
}

func (c *Capture) bounds() browser.Box {
	return browser.Box{Width: float64(c.Width), Height: float64(c.Height)}
}

// crop cuts a box out of a capture. Only the capture last used stays decoded.
func (p *Picker) crop(c *Capture, box browser.Box) (*image.NRGBA, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.decoded == nil {
		for _, other := range p.captures {
			other.decoded = nil
		}
		decoded, err := picture.Decode(c.JPEG)
		if err != nil {
			return nil, err
		}
		c.decoded = decoded
	}
	return picture.Crop(c.decoded, picture.View{Scale: c.Scale}, box), nil
}
