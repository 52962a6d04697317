package pick

import (
	"context"
	"image"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/picture"
	"sightline/internal/page/shot"
	"sightline/snapshot"
)

// Surroundings is how much a crop shows around what was picked, in CSS pixels.
const Surroundings = 24

// cropArea is what a pick's picture shows, given the pick's box. A region is the person's own choice of surroundings.
func (p *Pick) cropArea(box browser.Box) browser.Box {
	if p.IsArea() {
		return box
	}
	return box.Grow(Surroundings)
}

// addCrop cuts a pick's picture out of its capture, along whole pixels.
func (p *Picker) addCrop(result *Pick, c *Capture) error {
	whole, err := p.decode(c)
	if err != nil {
		return err
	}

	view := picture.View{Scale: c.Scale}
	pixels := view.Rect(result.cropArea(result.Box).Intersect(c.bounds()))
	area := c.pixelsToCSS().Box(browser.Box{
		X:      float64(pixels.Min.X),
		Y:      float64(pixels.Min.Y),
		Width:  float64(pixels.Dx()),
		Height: float64(pixels.Dy()),
	})
	result.Mapping = &Mapping{Crop: area.Rounded(), Scale: c.Scale}
	result.Crop = picture.Crop(whole, view, area)
	return nil
}

// decode gives a capture's pixels. Only the capture last used stays decoded.
func (p *Picker) decode(c *Capture) (image.Image, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.decoded != nil {
		return c.decoded, nil
	}

	for _, other := range p.captures {
		other.decoded = nil
	}
	decoded, err := picture.Decode(c.JPEG)
	if err != nil {
		return nil, err
	}
	c.decoded = decoded
	return decoded, nil
}

// Picture takes a new picture of an element with its surroundings, wherever on the page it is.
func (p *Picker) Picture(ctx context.Context, live snapshot.Element) (*image.NRGBA, error) {
	tab := live.Document.Tab()
	taken, err := shot.Take(
		ctx,
		p.observer,
		tab,
		shot.Request{Element: &live, Surroundings: Surroundings, Format: "png"},
	)
	if fault.Is(err, fault.NotActionable) || fault.Is(err, fault.TooLarge) {
		taken, err = shot.Take(ctx, p.observer, tab, shot.Request{AsItIs: true, Format: "png"})
	}
	if err != nil {
		return nil, err
	}
	return picture.DecodeForDrawing(taken.Data)
}

// PictureAgain pictures what an earlier pick was of, framed as its crop was. It leaves the tab scrolled as it is.
// now describes the sightings that were found.
func (p *Picker) PictureAgain(
	ctx context.Context,
	tab *browser.Tab,
	earlier *Pick,
	found Sightings,
	now []Element,
) (*image.NRGBA, error) {
	c, err := p.captureOrView(ctx, tab, "")
	if err != nil {
		return nil, err
	}
	box := earlier.BoxNow(found, now)

	isInView := box.Intersect(c.bounds()).Area() >= box.Area()-1
	if !isInView && earlier.Kind == KindElement {
		return p.Picture(ctx, found[0].Element)
	}
	area := earlier.cropArea(box).Intersect(c.bounds())
	if area.Empty() {
		return nil, fault.New(fault.NotActionable, "what the note is on lies outside the viewport")
	}

	taken, err := shot.Take(ctx, p.observer, tab, shot.Request{AsItIs: true, Format: "png"})
	if err != nil {
		return nil, err
	}
	whole, err := picture.Decode(taken.Data)
	if err != nil {
		return nil, err
	}
	view := picture.View{Scale: scaleOf(whole.Bounds().Dx(), c.Width, tab.Context().Device().Scale)}
	return picture.Crop(whole, view, area), nil
}

// BoxNow is where an earlier pick lies, given how its found sightings are now.
// A region or a quotation keeps its size, and moves with its first element.
func (p *Pick) BoxNow(found Sightings, now []Element) browser.Box {
	if len(found) == 0 || p.Kind == KindPage {
		return p.Box
	}
	if p.IsArea() || p.Kind == KindText {
		was := found[0].Was
		return shifted(p.Box, now[0].Box.X-was.Box.X, now[0].Box.Y-was.Box.Y)
	}

	var boxes []browser.Box
	for _, e := range now {
		boxes = append(boxes, e.Box)
	}
	return union(boxes)
}
