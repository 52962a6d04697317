// Package audit finds what a person would see as broken in a page, and says where.
//
// A false alarm is costly, because an agent will undo good design to silence it. So a rule that is unsure says so, or
// says nothing. A part of the page that could not be looked at is another matter: the report is then incomplete.
package audit

import (
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/internal/page/drive"
	"sightline/internal/page/vision"
	"sightline/snapshot"
)

var (
	jsFirstInvalid       = inpage.Func1[[]string, int]("target.firstInvalid")
	jsLoadLazyContent    = inpage.Func[inpage.Nothing]("whole.load")
	jsHoldTransitions    = inpage.Func[inpage.Nothing]("still.hold")
	jsReleaseTransitions = inpage.Func[inpage.Nothing]("still.release")
)

// cleanupTime is how long a page has to take back a change that the audit made.
const cleanupTime = 5 * time.Second

// Auditor audits the pages of one session, and remembers its last audit. Calls must not overlap.
type Auditor struct {
	Driver *drive.Driver
	// Model is asked for a critique when a request says so.
	Model vision.Model

	iteration  int
	lastIssues []string
	// lastThumbnail is made only if there is a next audit. It gives nil if the picture does not decode.
	lastThumbnail func() *image.Gray
}

// run is the state of one audit.
type run struct {
	Request
	Occasion
	*drive.Driver
	top    *browser.Document
	report Report
	// unlisted are the issues beyond maxIssues, which still count.
	unlisted []Issue
	axe      library
	// resized is when the width last changed, and lastGroups are those of the defects at the width before.
	resized     time.Time
	lastGroups  map[string]bool
	atLastWidth bool
	// paneExcerpts counts the pictures of issues in panes, to bound their memory.
	paneExcerpts int
	// loading is what the page had still not finished after the last wait for it.
	loading incomplete.List
}

// Occasion says how a page came to be audited.
type Occasion struct {
	// Asked is the address that the tab was sent to in order to be audited there.
	// If it has ended up elsewhere, as on a sign-in page, the report says so and is no pass.
	Asked string
	// Scripted says that nobody has seen the page come to rest, so it is waited for however long it has been open.
	Scripted bool
}

// Run audits the page that someone is using, and leaves it as it was.
func (a *Auditor) Run(ctx context.Context, request Request) (Report, error) {
	return a.RunOn(ctx, Occasion{}, request)
}

// RunOn is Run for a page that a program has opened.
func (a *Auditor) RunOn(ctx context.Context, occasion Occasion, request Request) (Report, error) {
	if err := request.Validate(); err != nil {
		return Report{}, err
	}
	r := &run{
		Request:  request,
		Occasion: occasion,
		Driver:   a.Driver,
		report:   Report{Capabilities: []string{"dom", "cv"}},
	}
	if err := r.prepare(ctx); err != nil {
		return Report{}, err
	}
	views, err := r.examine(ctx)
	if err != nil {
		return Report{}, err
	}
	if err := r.finishIssues(ctx); err != nil {
		return Report{}, err
	}
	if request.Vision {
		r.critique(ctx, a.Model, views)
	}

	r.report.URL = r.Tab().Location().URL
	if !r.sawWhatWasAsked(ctx) {
		r.report.Incomplete.Add(
			"%s was not audited, since it leads to %s; this report is of that page",
			scrub.Address(r.Asked), scrub.Address(r.report.URL),
		)
	}
	r.report.Incomplete.Merge(r.loading)
	r.report.conclude(slices.Concat(r.report.Issues, r.unlisted))
	r.report.Loop = a.advanceLoop(r.report, views[0].screenshot)
	r.report.Picture = newDrawing(views, r.report.Issues)
	return r.report, nil
}

// sawWhatWasAsked is false where the address has led to another page, such as a sign-in.
func (r *run) sawWhatWasAsked(ctx context.Context) bool {
	if r.Asked == "" || match.SamePage(r.Asked, r.report.URL) {
		return true
	}
	if !match.FrontPage(r.Asked, r.report.URL) {
		return false
	}

	signInField, err := snapshot.ParseTarget("input[type=password],input[autocomplete~=username]", "")
	if err != nil {
		return false
	}
	found, err := r.Observer.Match(ctx, r.Tab(), signInField)
	return err == nil && found.Total == 0 && len(found.Incomplete) == 0
}

func (r *run) prepare(ctx context.Context) error {
	if err := r.awaitLoad(ctx); err != nil {
		return err
	}
	top, err := r.Tab().Document(ctx)
	if err != nil {
		return err
	}
	r.top = top

	if err := r.checkIgnored(ctx); err != nil {
		return err
	}
	if r.wants(accessibility) {
		r.axe, err = r.findAxe(ctx)
		if err != nil {
			return err
		}
		r.report.Capabilities = append(r.report.Capabilities, "axe")
	}
	_, err = jsLoadLazyContent(ctx, r.top)
	return err
}

// checkIgnored has the page parse each entry of ignore. Kinds and words are valid selectors too, which match nothing.
func (r *run) checkIgnored(ctx context.Context) error {
	for _, entry := range r.Ignore {
		invalid, err := jsFirstInvalid(ctx, r.top, []string{entry})
		if err != nil {
			return err
		}
		if invalid >= 0 || strings.Contains(entry, ">>>") {
			return fault.New(fault.Invalid, "in ignore, %s is not a CSS selector, a kind or a word", scrub.Quote(entry))
		}
	}
	return nil
}

// examine runs the rules at the widths that were asked for, and pictures the page at some of them.
func (r *run) examine(ctx context.Context) ([]*view, error) {
	originalWidth := r.Context.Device().Viewport.Width
	// A change of width would start transitions, and the audit would judge a page that is halfway through one.
	if _, err := jsHoldTransitions(ctx, r.top); err != nil {
		return nil, err
	}
	defer r.putBack(ctx, "its transitions", func(ctx context.Context) error {
		_, err := jsReleaseTransitions(ctx, r.top)
		return err
	})
	defer r.putBack(ctx, "its width", func(ctx context.Context) error { return r.resize(ctx, originalWidth) })

	widths := sortedSet(r.Widths.List)
	if len(widths) == 0 {
		widths = []int{originalWidth}
	}
	if r.isSweep() {
		if err := r.sweep(ctx, *r.Widths.Sweep); err != nil {
			return nil, err
		}
		widths = sheetWidths(*r.Widths.Sweep, r.report.Issues)
	}

	var views []*view
	for i, width := range widths {
		r.atLastWidth = i == len(widths)-1
		shown, err := r.auditAt(ctx, width)
		if err != nil {
			return nil, err
		}
		views = append(views, shown)
	}
	return views, nil
}

// putBack undoes a change to the page. That must outlast a cancelled call, but not wait for a page that hangs.
func (r *run) putBack(ctx context.Context, what string, undo func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
	defer cancel()
	if err := undo(ctx); err != nil {
		r.report.Incomplete.Add("the page may not have got %s back after the audit: %v", what, fault.From(err))
	}
}

// shareOfTime gives a slow part of an audit a third of the time that the call has left, so that a report still comes of it.
func shareOfTime(ctx context.Context) (hasTime func() bool) {
	deadline, limited := ctx.Deadline()
	until := time.Now().Add(time.Until(deadline) / 3)
	return func() bool { return !limited || time.Now().Before(until) }
}

// outOfTime records a part of the page that shareOfTime did not reach to.
func (r *run) outOfTime(what string) {
	r.report.Incomplete.Add("there was no time to %s; raise --action-timeout, or audit fewer kinds or widths", what)
}

func (r *run) resize(ctx context.Context, width int) error {
	size := r.Context.Device().Viewport
	if size.Width == width {
		return nil
	}
	r.resized = time.Now()
	return r.Context.Resize(ctx, browser.Size{Width: width, Height: size.Height})
}

// auditAt runs the rules at one width, and pictures the page there.
func (r *run) auditAt(ctx context.Context, width int) (*view, error) {
	// A sweep has done the rules of geometry already, and needs the others at one width only.
	whole := !r.isSweep() || r.atLastWidth
	s, err := r.lookOnceDrawn(ctx, width, whole)
	if err != nil {
		return nil, err
	}
	issues, err := r.findIssues(ctx, s, whole)
	if err != nil {
		return nil, err
	}

	places := map[string]place{}
	if r.isSweep() {
		for _, d := range slices.Backward(s.Defects) {
			places[d.Group] = place{box: d.shownAt()}
		}
	}
	for _, issue := range issues {
		if !r.add(issue, Range{From: width, To: width}) {
			continue
		}
		if _, placed := places[issue.group]; !placed {
			places[issue.group] = place{box: issue.BBox, inPane: issue.inPane}
		}
		if r.isSweep() {
			r.widen(issue.group, *r.Widths.Sweep)
		}
	}
	r.findCauses(ctx, width)
	return r.picture(ctx, s, width, places)
}

// findIssues confirms a scene's defects, and runs the rules on its content if the scene is whole.
func (r *run) findIssues(ctx context.Context, s *scene, whole bool) ([]Issue, error) {
	px := newPixels(ctx, r, s)
	issues, err := r.confirmed(ctx, px, r.unswept(s.Defects))
	if err != nil || !whole {
		return issues, err
	}

	for _, rule := range contentRules {
		found, err := rule.find(ctx, r, evidence{scene: s, pixels: px, issues: issues})
		if err != nil {
			return nil, err
		}
		issues = append(issues, found...)
	}
	return issues, nil
}

// unswept leaves out the defects that a sweep has dealt with.
func (r *run) unswept(defects []defect) []defect {
	if !r.isSweep() {
		return defects
	}
	return slices.DeleteFunc(slices.Clone(defects), func(d defect) bool { return !d.Once })
}

func sortedSet[T int | string](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
