package shot

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/internal/page/picture"
	"sightline/snapshot"
)

// mark is a box of the page to label with a ref or, with none, to paint over.
// Marks are drawn on the picture, so that the page never has to show them.
type mark struct {
	Ref int         `json:"ref"`
	Box browser.Box `json:"box"`
	// glimpsed marks a mask that was seen while the browser was painting, and may have gone again.
	glimpsed bool
}

// masking says what a document is to watch while it is captured.
type masking struct {
	// Targets are the masks as they were written.
	Targets []string `json:"targets"`
	Secrets []string `json:"secrets"`
}

// maskedBoxes is a document's answer to where its masks lie, in its own viewport.
type maskedBoxes struct {
	// Sure is false if something was replaced that the document cannot account for.
	Sure     bool          `json:"sure"`
	Boxes    []browser.Box `json:"boxes"`
	Glimpsed []browser.Box `json:"glimpsed"`
}

// frameBox is where a frame lies in the document around it.
type frameBox struct {
	// Box is the part of the frame that shows.
	Box       browser.Box       `json:"box"`
	Placement browser.Placement `json:"placement"`
	// Turned says that the frame is rotated or mirrored, so that a place in it is not known outside.
	Turned bool `json:"turned"`
}

var (
	jsWatchMasks   = inpage.Func1[masking, inpage.Nothing]("masks.watch")
	jsMeasureMasks = inpage.Func1[[]int, maskedBoxes]("masks.measure")
	jsUnwatchMasks = inpage.Func[inpage.Nothing]("masks.unwatch")
	jsFrameBox     = inpage.Func1[string, *frameBox]("marks.frameBox")
	jsLabels       = snapshot.Func[[]mark]("marks.labels")
)

func (c *camera) hasMasks() bool { return len(c.masks.written) > 0 || len(c.secrets) > 0 }

// watchMasks has each document follow what is to be masked, since that may come and go between two measurements.
func (c *camera) watchMasks(ctx context.Context) error {
	if !c.hasMasks() {
		return nil
	}
	wanted := masking{Targets: c.masks.written, Secrets: c.secrets}
	for _, d := range c.top.Tab().Documents() {
		c.undoLater(d, jsUnwatchMasks)
		err := inDocument(ctx, d, func(ctx context.Context) error {
			_, err := jsWatchMasks(ctx, d, wanted)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// survey measures the masks and labels of every frame, in the page's coordinates. It follows watchMasks.
func (c *camera) survey(ctx context.Context) ([]mark, error) {
	if !c.hasMasks() && !c.Labels {
		return nil, nil
	}
	masked, err := c.masks.match(ctx, c.observer, c.top.Tab())
	if err != nil {
		return nil, err
	}

	var all []mark
	for _, d := range c.top.Tab().Documents() {
		err := inDocument(ctx, d, func(ctx context.Context) error {
			marks, err := c.marksIn(ctx, d, refsIn(d, masked))
			all = append(all, marks...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}

	page, err := measurePage(ctx, c.top)
	if err != nil {
		return nil, err
	}
	for i := range all {
		all[i].Box = page.onPage(all[i].Box)
	}
	return all, nil
}

// marksIn gives the marks of one document, in the tab's viewport.
func (c *camera) marksIn(ctx context.Context, d *browser.Document, masked []int) ([]mark, error) {
	var marks []mark
	if c.hasMasks() {
		measured, err := jsMeasureMasks(ctx, d, masked)
		if err != nil {
			return nil, err
		}
		if !measured.Sure {
			return nil, errMasksMove
		}
		for _, box := range measured.Boxes {
			marks = append(marks, mark{Box: box})
		}
		for _, box := range measured.Glimpsed {
			marks = append(marks, mark{Box: box, glimpsed: true})
		}
	}

	if c.Labels {
		labels, err := jsLabels(ctx, c.observer, d)
		if err != nil {
			return nil, err
		}
		marks = append(marks, labels...)
	}

	if len(marks) == 0 {
		return nil, nil
	}
	return outward(ctx, d, marks)
}

// outward moves marks from a document to the tab's viewport, through the frames that hold it.
func outward(ctx context.Context, d *browser.Document, marks []mark) ([]mark, error) {
	for ; !d.IsTop(); d = d.Parent() {
		if d.Parent() == nil {
			return nil, browser.ErrGone
		}
		frame, err := jsFrameBox(ctx, d.Parent(), d.FrameID())
		if err != nil {
			return nil, err
		}
		if frame == nil {
			return nil, errMasksMove
		}
		for i := range marks {
			marks[i].Box = frame.outside(marks[i].Box)
		}
	}
	return marks, nil
}

// outside maps a box of the frame to the document around it.
func (f frameBox) outside(box browser.Box) browser.Box {
	if !box.Empty() && f.Turned {
		return f.Box
	}
	if !box.Empty() && f.Placement.ScaleX != 1 {
		box = box.Grow(1) // a scaled frame is resampled, which spreads each edge
	}
	return f.Placement.Box(box).Intersect(f.Box)
}

// reconcile gives marks that cover both measurements, and reports whether the masks stayed in place between them.
func reconcile(before, after []mark) (marks []mark, agreed bool) {
	was := standingMasks(before)
	is := standingMasks(after)
	return append(was, after...), slices.EqualFunc(was, is, isSamePlace)
}

func standingMasks(marks []mark) []mark {
	var masks []mark
	for _, m := range marks {
		if m.Ref == 0 && !m.glimpsed {
			masks = append(masks, m)
		}
	}
	return masks
}

// isSamePlace allows a text to change its length.
func isSamePlace(a, b mark) bool {
	if a.Box.Empty() && b.Box.Empty() {
		return true
	}
	onSameLine := math.Abs(a.Box.Y-b.Box.Y) <= 1
	widerHoldsBoth := a.Box.Union(b.Box).Width <= max(a.Box.Width, b.Box.Width)+1
	return onSameLine && widerHoldsBoth
}

// develop decodes an exposure and draws its marks.
func (c *camera) develop(taken exposure) (*image.RGBA, error) {
	img, err := picture.DecodeRGBA(taken.data)
	if err != nil {
		return nil, err
	}
	view := picture.ViewOf(img.Rect.Dx(), taken.area)

	// A phone shrinks a wide page to fit, which spreads each edge.
	spread := 0
	if math.Abs(view.Scale/c.scale()-1) > 0.01 {
		spread = 2
	}
	for _, m := range taken.marks {
		rect := view.Rect(m.Box)
		switch {
		case m.Box.Empty():
		case m.Ref == 0:
			picture.Mask(img, rect.Inset(-spread))
		case rect.Overlaps(img.Rect):
			picture.Label(img, rect, fmt.Sprintf("e%d", m.Ref), view.Scale)
		}
	}
	return img, nil
}
