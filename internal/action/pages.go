package action

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/drive"
	"sightline/internal/fault"
	"sightline/internal/picture"
	"sightline/internal/shot"
	"sightline/pick"
	"sightline/snapshot"
)

// driven lets a method of the Driver be an action as it stands.
func driven[In any, Out Result](method func(*drive.Driver, context.Context, In) (Out, error)) func(page, context.Context, In) (Out, error) {
	return func(p page, ctx context.Context, in In) (Out, error) { return method(p.Driver, ctx, in) }
}

func pageActions() []Action {
	return []Action{
		onPage("navigate", "Open an address, or go back, forward or reload", driven((*drive.Driver).Navigate)),
		onPage("snapshot", "Show the page as a tree, with a ref for each thing that can be operated", driven((*drive.Driver).Snapshot)),
		onPage("read", "Read the page's visible text, 8,000 characters at a time", driven((*drive.Driver).Read)),
		onPage("steps", "Run a batch of steps, and show what changed", driven((*drive.Driver).Run)).with(uploads),
		onPage("wait", "Wait for a text, an element or an address", page.wait),
		onPage("viewport", "Resize the page", page.resize),
		onPage("screenshot", "Picture the viewport, the whole page or one element", page.screenshot),
		onPage("capture", "Picture the viewport, to pick in it", page.capture),
		onPage("pick", "Name what lies at a point or in a region of a capture, or a target, with its source line", page.pick),
		onPage("audit", "Find what looks broken, at one width or at many", page.audit),
		onPage("console", "Show console messages and uncaught exceptions", driven((*drive.Driver).Console)),
		onPage("network", "Show the requests that the session's pages have made", driven((*drive.Driver).Network)),
		onPage("evaluate", "Run JavaScript in the page", driven((*drive.Driver).Evaluate)),
		onPage("tabs", "List the tabs, or open, select or close one", driven((*drive.Driver).Tabs)),
		onPage("storage", "Export cookies and local storage, as a saved login", page.storage),
		onPage("record", "Export the steps that the session has run", func(p page, _ context.Context, _ nothing) (drive.Recording, error) { return p.Driver.Record() }),
	}
}

type waitRequest struct {
	Text *string `json:"text,omitzero" jsonschema:"Text that must be visible."`
	drive.Scope
	URL       string `json:"url,omitzero" jsonschema:"A part of the address, with * as a wildcard."`
	Gone      bool   `json:"gone,omitzero" jsonschema:"Wait for the absence instead."`
	TimeoutMS *int   `json:"timeout_ms,omitzero" jsonschema:"Default: 10000. At most 15000."`
}

type waited struct {
	WaitedMS int64 `json:"waited_ms"`
	drive.Outcome
}

func (p page) wait(ctx context.Context, in waitRequest) (waited, error) {
	step := drive.Step{Action: "wait", Text: in.Text, Target: in.Target, Within: in.Within, URL: in.URL, Gone: in.Gone, TimeoutMS: in.TimeoutMS}
	outcome, err := p.Driver.Run(ctx, drive.Batch{Steps: []drive.Step{step}})
	if err != nil {
		failure := fault.From(err)
		failure.Step = nil
		return waited{}, failure
	}
	return waited{*outcome.Results[0].WaitedMS, outcome}, nil
}

func (p page) resize(ctx context.Context, in drive.Resizing) (drive.Resized, error) {
	resized, err := p.Driver.Resize(ctx, in)
	if err == nil && p.client == Workbench {
		p.Driver.KeepSize()
		resized.Pinned = false
	}
	return resized, err
}

type screenshotRequest struct {
	drive.Scope
	FullPage bool         `json:"full_page,omitzero" jsonschema:"The whole page, not just the viewport."`
	Format   string       `json:"format,omitzero" jsonschema:"jpeg (the default), png, webp or pdf."`
	Quality  int          `json:"quality,omitzero" jsonschema:"From 1 to 100, for jpeg and webp. Default: 80."`
	Labels   bool         `json:"labels,omitzero" jsonschema:"Draw the refs on the picture."`
	Mask     drive.Values `json:"mask,omitzero" jsonschema:"Targets to paint over."`
}

const mostMasked = 1000

func (p page) screenshot(ctx context.Context, in screenshotRequest) (File, error) {
	request := shot.Request{FullPage: in.FullPage, Format: in.Format, Quality: in.Quality, Labels: in.Labels}
	err := request.Check()
	if err == nil {
		request.Element, err = p.Driver.Resolve(ctx, in.Target, in.Within)
	}
	if err != nil {
		return File{}, err
	}
	tab := p.Driver.Tab()
	var notes []string
	for _, written := range in.Mask {
		target, err := snapshot.ParseTarget(written, "")
		if target.Listed = mostMasked; err != nil {
			return File{}, err
		}
		found, err := p.Driver.Observer.Match(ctx, tab, target)
		if err != nil {
			return File{}, err
		} else if found.Total > mostMasked {
			return File{}, fault.New(fault.TooLarge, "the mask %s matches over %d elements; mask what holds them", target, mostMasked)
		} else if found.Total == 0 {
			notes = append(notes, "the mask "+target.String()+" matches nothing")
		}
		request.Masks = append(request.Masks, found.Elements...)
	}
	taken, err := shot.Take(ctx, p.Driver.Observer, tab, request)
	return File{Data: taken.Data, Type: taken.Type, Notes: append(notes, taken.Notes...), PageStatus: tab.Location().Status}, err
}

func (p page) pictureURL(id string) string { return "/v1/sessions/" + p.ID + "/pictures/" + id }

type captured struct {
	pick.Capture
	ImageURL string `json:"image_url"`
}

func (c captured) Text() string {
	return fmt.Sprintf("capture_id %s: %dx%d CSS px at scale %g, scrolled to %g,%g", c.ID, c.Width, c.Height, c.Scale, c.Scroll.X, c.Scroll.Y)
}

func (p page) capture(ctx context.Context, _ nothing) (captured, error) {
	c, err := p.Picker.Capture(ctx, p.Driver.Tab())
	if err != nil {
		return captured{}, err
	}
	if p.client == Workbench {
		p.Picker.Hold(c)
	}
	return captured{*c, p.pictureURL(c.ID)}, nil
}

type picked struct {
	pick.Pick
	CropURL string `json:"crop_url,omitzero"`
}

func (p picked) Text() string { return p.Pick.Text() }

func (p page) pick(ctx context.Context, in pick.Request) (picked, error) {
	found, err := p.Picker.Pick(ctx, p.Driver.Tab(), in)
	if err != nil {
		return picked{}, err
	}
	result := picked{Pick: *found}
	if found.Crop != nil {
		result.CropURL = p.pictureURL(p.Keep(picture.PNG(found.Crop)))
	}
	return result, nil
}

type savedLogin struct {
	StorageState browser.StorageState `json:"storage_state"`
}

func (l savedLogin) Text() string {
	encoded, _ := json.Marshal(l.StorageState)
	return string(encoded)
}

func (p page) storage(ctx context.Context, _ nothing) (savedLogin, error) {
	state, err := p.Driver.Context.Storage(ctx)
	return savedLogin{state}, err
}
