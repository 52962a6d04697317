package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/inpage"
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

const (
	minSide = 240
	maxSide = 3840
)

var presets = map[string]browser.Size{
	"phone":   {Width: 375, Height: 667},
	"tablet":  {Width: 768, Height: 1024},
	"laptop":  {Width: 1280, Height: 800},
	"desktop": {Width: 1920, Height: 1080},
}

var jsViewportBox = inpage.Func[browser.Box]("dom.viewportBox")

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
	*v = Viewport{Given: true}
	if string(data) == "null" {
		return nil
	}

	var name string
	if json.Unmarshal(data, &name) == nil {
		return v.parseName(strings.ToLower(name))
	}
	if json.Unmarshal(data, &v.Size, json.RejectUnknownMembers(true)) != nil {
		return errors.New("must have a whole-number width and height, and nothing else")
	}
	return checkSides(v.Size)
}

func (v *Viewport) parseName(name string) error {
	if name == "null" || name == "default" {
		return nil
	}
	if size, isPreset := presets[name]; isPreset {
		v.Size = size
		return nil
	}

	widthText, heightText, _ := strings.Cut(name, "x")
	width, widthErr := strconv.Atoi(strings.TrimSpace(widthText))
	height, heightErr := strconv.Atoi(strings.TrimSpace(heightText))
	if widthErr != nil || heightErr != nil {
		return errors.New("must be {width, height}, WIDTHxHEIGHT, phone, tablet, laptop, desktop or null")
	}
	v.Size = browser.Size{Width: width, Height: height}
	return checkSides(v.Size)
}

func checkSides(size browser.Size) error {
	if min(size.Width, size.Height) < minSide || max(size.Width, size.Height) > maxSide {
		const format = "must have a width and height from %d to %d, not %dx%d"
		return fmt.Errorf(format, minSide, maxSide, size.Width, size.Height)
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

// sizeFrom is the size that is asked for, given the present one and the one that null stands for.
func (r Resizing) sizeFrom(present, usual browser.Size) browser.Size {
	size := present
	if r.Viewport.Given {
		size = cmp.Or(r.Viewport.Size, usual)
	}
	if r.Rotate {
		return browser.Size{Width: size.Height, Height: size.Width}
	}
	return size
}

func (b *batch) resize(ctx context.Context, request Resizing) (Resized, error) {
	device := b.Context.Device()
	wanted := request.sizeFrom(device.Viewport, b.defaultSize)
	if err := b.Context.Resize(ctx, wanted); err != nil {
		return Resized{}, err
	}
	if request.Viewport.Given || request.Rotate {
		b.pinned.Store(wanted != b.defaultSize)
	}
	b.paint = true
	b.settle(ctx)

	box, err := snapshot.OnTop(
		ctx,
		b.Tab(),
		func(d *browser.Document) (browser.Box, error) { return jsViewportBox(ctx, d) },
	)
	if err != nil {
		return Resized{}, err
	}
	actual := browser.Size{Width: int(box.Width), Height: int(box.Height)}
	if actual != wanted && !device.Mobile { // a phone lays a page out as wide as that asks
		const format = "the page is %dx%d, not the %dx%d that was set"
		return Resized{}, fault.New(fault.Conflict, format, actual.Width, actual.Height, wanted.Width, wanted.Height)
	}
	return Resized{Viewport: actual, Pinned: b.Pinned()}, nil
}

// ResizeStep is the step that gives the page a size.
func ResizeStep(size browser.Size) Step {
	return Step{Action: &ViewportStep{Resizing{Viewport: Viewport{Given: true, Size: size}}}}
}
