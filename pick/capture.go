// Package pick says what lies at a point or in a region of a page's picture: the elements, their pixels, and their source.
package pick

import (
	"context"
	"crypto/rand"
	"image"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/internal/page/picture"
	"sightline/internal/page/shot"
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

// view is the size and the scroll position of a viewport, in CSS pixels.
type view struct {
	Width  int           `json:"width"`
	Height int           `json:"height"`
	Scroll browser.Point `json:"scroll"`
}

var (
	jsView = inpage.Func[view]("capture.currentView")
	// jsRecord gives the document's revision.
	jsRecord = inpage.Func1[string, int]("capture.record")
)

// Capture pictures the tab's viewport, as a JPEG of a quality from 1 to 100.
func (p *Picker) Capture(ctx context.Context, tab *browser.Tab, quality int) (*Capture, error) {
	c, err := snapshot.OnTop(ctx, tab, func(top *browser.Document) (*Capture, error) {
		return p.captureDocument(ctx, top, quality)
	})
	if err != nil {
		return nil, err
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	p.captures = append(p.captures, c)
	if len(p.captures) > keptCaptures {
		p.captures = slices.Delete(p.captures, 0, 1)
	}
	return c, nil
}

func (p *Picker) captureDocument(ctx context.Context, top *browser.Document, quality int) (*Capture, error) {
	tab := top.Tab()
	c, err := viewOf(ctx, top)
	if err != nil {
		return nil, err
	}
	c.ID = "c" + strings.ToLower(rand.Text()[:10])

	// The record comes first. A change before the picture then makes a pick stale, and not wrong.
	c.Revision, err = jsRecord(ctx, top, c.ID)
	if err != nil {
		return nil, err
	}
	recordFrames(ctx, tab, c.ID)

	taken, err := shot.Take(ctx, p.observer, tab, shot.Request{AsItIs: true, Format: "jpeg", Quality: quality})
	if err != nil {
		return nil, err
	}
	c.JPEG = taken.Data
	size, err := picture.Dimensions(c.JPEG)
	if err != nil {
		return nil, err
	}
	c.Scale = scaleOf(size.Width, c.Width, tab.Context().Device().Scale)
	return c, nil
}

func recordFrames(ctx context.Context, tab *browser.Tab, captureID string) {
	for _, d := range tab.Documents() {
		if d.IsTop() {
			continue
		}
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		_, _ = jsRecord(ctx, d, captureID) // a frame with no record is stale when it is picked
		cancel()
	}
}

// scaleOf gives the pixels that a picture of the viewport has for each CSS pixel.
// Both widths are rounded, so the device's ratio is the more exact. But a zoomed page's picture may not follow that.
func scaleOf(pictureWidth, viewportWidth int, deviceRatio float64) float64 {
	const rounding = 2
	if math.Abs(float64(viewportWidth)*deviceRatio-float64(pictureWidth)) < rounding {
		return deviceRatio
	}
	return float64(pictureWidth) / float64(viewportWidth)
}

// viewOf is a capture with no picture and no record.
func viewOf(ctx context.Context, top *browser.Document) (*Capture, error) {
	now, err := jsView(ctx, top)
	if err != nil {
		return nil, err
	}
	return &Capture{
		Width:    now.Width,
		Height:   now.Height,
		Scroll:   now.Scroll,
		URL:      scrub.Address(top.Tab().Location().URL),
		Time:     time.Now(),
		document: top,
	}, nil
}

// captureOrView finds a capture, or with no id gives the tab's view as it is.
func (p *Picker) captureOrView(ctx context.Context, tab *browser.Tab, id string) (*Capture, error) {
	if id != "" {
		return p.Find(id)
	}
	return snapshot.OnTop(ctx, tab, func(top *browser.Document) (*Capture, error) { return viewOf(ctx, top) })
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
	for _, c := range p.captures {
		if c.ID == id {
			return c, nil
		}
	}
	const missing = "the session has no capture %s, and keeps only its last %d; capture again"
	return nil, fault.New(fault.NotFound, missing, scrub.Quote(scrub.Clip(id, 40)), keptCaptures)
}

func (c *Capture) bounds() browser.Box {
	return browser.Box{Width: float64(c.Width), Height: float64(c.Height)}
}

// pixelsToCSS maps the picture's pixels to the viewport's.
func (c *Capture) pixelsToCSS() browser.Placement {
	return browser.Placement{ScaleX: 1 / c.Scale, ScaleY: 1 / c.Scale}
}
