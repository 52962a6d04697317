package drive

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/snapshot"
)

func init() {
	register[ViewportStep](Kind{
		Name:    "viewport",
		Summary: "Resize the page",
	})
}

// ViewportStep resizes the page.
type ViewportStep struct {
	Resizing
}

// Validate has nothing to check, since a Viewport checks itself as it is read.
func (s *ViewportStep) Validate() error {
	return nil
}

const minSide, maxSide = 240, 3840

var presets = map[string]browser.Size{
	"phone": {Width: 375, Height: 667}, "tablet": {Width: 768, Height: 1024},
	"laptop": {Width: 1280, Height: 800}, "desktop": {Width: 1920, Height: 1080},
}

// Viewport is a size, a preset, or null for the default. Its zero value was not given at all.
type Viewport struct {
	Given bool
	Size  browser.Size // zero for null
}

// JSONSchema lists the forms that it reads.
func (Viewport) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("string"), schema.Numbers("width", "height"), schema.Of("null"))
}

// UnmarshalJSON accepts each form, and "WIDTHxHEIGHT".
func (v *Viewport) UnmarshalJSON(data []byte) error {
	var name string
	*v = Viewport{Given: true}
	if json.Unmarshal(data, &name) == nil {
		name = strings.ToLower(name)
		v.Size = presets[name]
		if v.Size.Width > 0 || string(data) == "null" || name == "null" || name == "default" {
			return nil
		}
		if _, err := fmt.Sscanf(name+"$", "%dx%d$", &v.Size.Width, &v.Size.Height); err != nil {
			return errors.New("must be {width, height}, WIDTHxHEIGHT, phone, tablet, laptop, desktop or null")
		}
	} else if json.Unmarshal(data, &v.Size, json.RejectUnknownMembers(true)) != nil {
		return errors.New("must have a whole-number width and height, and nothing else")
	}
	if min(v.Size.Width, v.Size.Height) < minSide || max(v.Size.Width, v.Size.Height) > maxSide {
		return fmt.Errorf(
			"must have a width and height from %d to %d, not %dx%d",
			minSide,
			maxSide,
			v.Size.Width,
			v.Size.Height,
		)
	}
	return nil
}

// MarshalJSON writes the size, or null.
func (v Viewport) MarshalJSON() ([]byte, error) {
	if v.Size.Width == 0 {
		return []byte("null"), nil
	}
	return json.Marshal(v.Size)
}

// Resizing asks for a size.
type Resizing struct {
	Viewport Viewport `json:"viewport,omitzero" jsonschema:"{width, height} from 240 to 3840, phone, tablet, laptop, desktop, or null for the default."`
	Rotate   bool     `json:"rotate,omitzero" jsonschema:"Swap width and height."`
}

// Resized is the size as the page itself reports it.
type Resized struct {
	Viewport browser.Size `json:"viewport"`
	Pinned   bool         `json:"pinned"`
}

// Text gives the size, and says what it does not emulate.
func (r Resized) Text() string {
	text := fmt.Sprintf("viewport %dx%d", r.Viewport.Width, r.Viewport.Height)
	if r.Pinned {
		text += ", pinned until set to null (layout only; for touch and pixel ratio, open with a device)"
	}
	return text
}

// Pinned reports whether a caller has set a size that it should be reminded of.
func (d *Driver) Pinned() bool { return d.pinned.Load() }

// KeepSize makes the current size the one that null goes back to. It is for a size that a person chose.
func (d *Driver) KeepSize() {
	d.defaultSize = d.Context.Device().Viewport
	d.pinned.Store(false)
}

// Resize sets the viewport, and reads it back from the page.
func (d *Driver) Resize(ctx context.Context, request Resizing) (Resized, error) {
	result, err := d.newBatch().resize(ctx, request)
	if err == nil {
		d.note(Step{Action: &ViewportStep{request}}, StepResult{})
	}
	return result, err
}

// Run resizes.
func (s *ViewportStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	resized, err := b.resize(ctx, s.Resizing)
	resized.Pinned = false // the batch's own reminder follows
	return StepResult{Text: resized.Text()}, err
}

func (b *batch) resize(ctx context.Context, request Resizing) (Resized, error) {
	device := b.Context.Device()
	size := device.Viewport
	if request.Viewport.Given {
		size = request.Viewport.Size
		if size.Width == 0 {
			size = b.defaultSize
		}
	}
	if request.Rotate {
		size.Width, size.Height = size.Height, size.Width
	}
	if err := b.Context.Resize(ctx, size); err != nil {
		return Resized{}, err
	}
	if request.Viewport.Given || request.Rotate {
		b.pinned.Store(size != b.defaultSize)
	}
	b.paint = true
	b.settle(ctx)
	actual, err := snapshot.OnTop(ctx, b.Tab(), func(d *browser.Document) (actual browser.Size, err error) {
		err = d.Call(ctx, &actual, "dom.viewportBox")
		return actual, err
	})
	if err == nil && actual != size && !device.Mobile {
		err = fault.New(
			fault.Conflict,
			"the page is %dx%d, not the %dx%d that was set",
			actual.Width,
			actual.Height,
			size.Width,
			size.Height,
		)
	}
	return Resized{actual, b.Pinned()}, err
}

// ResizeStep is the step that gives the page a size.
func ResizeStep(size browser.Size) Step {
	return Step{Action: &ViewportStep{Resizing{Viewport: Viewport{Given: true, Size: size}}}}
}
