package action

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
	"sightline/internal/page/recording"
	"sightline/internal/page/shot"
	"sightline/pick"
)

// driven lets a method of the Driver be an action as it stands.
func driven[In any, Out Result](
	method func(*drive.Driver, context.Context, In) (Out, error),
) func(page, context.Context, In) (Out, error) {
	return func(p page, ctx context.Context, in In) (Out, error) { return method(p.Driver, ctx, in) }
}

func pageActions() []Action {
	return []Action{
		onPage(Action{
			Name:     "navigate",
			Summary:  "Open an address, or go back, forward or reload",
			PageTime: twoSteps,
		}, driven((*drive.Driver).Navigate)),

		onPage(Action{
			Name:    "snapshot",
			Summary: "Show the page as a tree, with a ref for each thing that can be operated",
		}, driven((*drive.Driver).Snapshot)),

		onPage(Action{
			Name:    "read",
			Summary: "Read the page's visible text, 8,000 characters at a time",
		}, driven((*drive.Driver).Read)),

		onPage(Action{
			Name:     "steps",
			Summary:  "Run a batch of steps, and show what changed",
			Uploads:  true,
			PageTime: wholeCall,
		}, driven((*drive.Driver).Run)),

		onPage(Action{
			Name:     "wait",
			Summary:  "Wait for a text, an element, an address or a JavaScript condition",
			PageTime: twoSteps,
		}, page.wait),

		onPage(Action{
			Name:    "viewport",
			Summary: "Resize the page",
		}, page.resize),

		onPage(Action{
			Name:     "screenshot",
			Summary:  "Picture the viewport, the whole page or one element",
			PageTime: twoSteps,
		}, page.screenshot),

		onPage(Action{
			Name:      "capture",
			Summary:   "Picture the viewport, to pick in it",
			OnlyLooks: true,
		}, page.capture),

		onPage(Action{
			Name:      "pick",
			Summary:   "Name what lies at a point or in a region of a capture, or a target, with its source line",
			PageTime:  twoSteps,
			OnlyLooks: true,
		}, page.pick),

		onPage(Action{
			Name:    "explain",
			Summary: "Say why an element is hidden, clipped, covered or of its size, or why a property has its value",
		}, driven((*drive.Driver).Explain)),

		onPage(Action{
			Name:     "remember",
			Summary:  "Keep how the page is rendered now, to compare with after an edit",
			PageTime: twoSteps,
		}, page.remember),

		onPage(Action{
			Name:     "compare",
			Summary:  "List the causes of what has changed since remember, each with its line",
			PageTime: twoSteps,
		}, page.compare),

		onPage(Action{
			Name:     "audit",
			Summary:  "Find what looks broken, at one width or at many",
			PageTime: wholeCall,
		}, page.audit),

		onPage(Action{
			Name:    "console",
			Summary: "Show console messages and uncaught exceptions",
		}, page.console),

		onPage(Action{
			Name:    "network",
			Summary: "Show the requests that the session's pages have made, or one of them whole",
		}, page.network),

		onPage(Action{
			Name:     "evaluate",
			Summary:  "Run JavaScript in the page",
			PageTime: twoSteps,
		}, driven((*drive.Driver).Evaluate)),

		onPage(Action{
			Name:     "tabs",
			Summary:  "List the tabs, or open, select or close one",
			PageTime: twoSteps,
		}, page.tabs),

		onPage(Action{
			Name:    "storage",
			Summary: "Export cookies and local storage, as a saved login",
		}, page.storage),

		onPage(Action{
			Name:    "record",
			Summary: "Give what an agent or a person has done in the session as a check file",
		}, page.record),
	}
}

type waited struct {
	WaitedMS int64 `json:"waited_ms"`
	drive.Outcome
}

func (p page) wait(ctx context.Context, in drive.Condition) (waited, error) {
	outcome, err := p.Driver.Run(ctx, drive.Batch{Steps: []drive.Step{in.Step()}})
	if err != nil {
		failure := *fault.From(err) // the error may be one that others share
		failure.Step = nil
		return waited{}, &failure
	}
	return waited{*outcome.Results[0].WaitedMS, outcome}, nil
}

func (p page) resize(ctx context.Context, in drive.Resizing) (drive.Resized, error) {
	resized, err := p.Driver.Resize(ctx, in)
	if err == nil && p.client == Workbench {
		p.Driver.KeepSize()
		p.keepSize(ctx)
		resized.Pinned = false
	}
	return resized, err
}

func (p page) tabs(ctx context.Context, in drive.TabsRequest) (drive.TabList, error) {
	list, err := p.Driver.Tabs(ctx, in)
	if err == nil {
		p.Driver.NoteTabs(in)
	}
	return list, err
}

func (p page) record(ctx context.Context, in trimming) (recording.Recording, error) {
	return p.Driver.Record(ctx, in.Omit...)
}

func (p page) screenshot(ctx context.Context, in shot.Request) (File, error) {
	taken, err := p.Driver.Screenshot(ctx, in)
	return pictureFile(taken, p.Driver.Tab().Location().Status), err
}

func (p page) pictureURL(id string) string { return "/v1/sessions/" + p.ID + "/pictures/" + id }

type captured struct {
	pick.Capture
	ImageURL string `json:"image_url"`
}

func (c captured) Text() string {
	return fmt.Sprintf(
		"capture_id %s: %dx%d CSS px at scale %g, scrolled to %g,%g",
		c.ID,
		c.Width,
		c.Height,
		c.Scale,
		c.Scroll.X,
		c.Scroll.Y,
	)
}

// A person sees the capture in place of the live page, and should not notice the change.
const frozenQuality = 90

func (p page) capture(ctx context.Context, _ nothing) (captured, error) {
	quality := picture.DefaultQuality
	if p.client == Workbench {
		quality = frozenQuality
	}
	c, err := p.Picker.Capture(ctx, p.Driver.Tab(), quality)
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
	Incomplete   incomplete.List      `json:"incomplete,omitempty"`
}

// Text is the login alone, since it is saved as a file. What it lacks is in its unsaved.
func (l savedLogin) Text() string {
	encoded, _ := json.Marshal(l.StorageState)
	return string(encoded)
}

func (p page) storage(ctx context.Context, _ nothing) (savedLogin, error) {
	state, err := p.Driver.Context.Storage(ctx)
	return savedLogin{StorageState: state, Incomplete: state.Unread()}, err
}
