package audit

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/drive"
	"sightline/internal/page/vision"
)

// Auditor audits the pages of one session, and remembers its last audit. Calls must not overlap.
type Auditor struct {
	Driver *drive.Driver
	// Model is asked for a critique when a request says so.
	Model vision.Model

	iteration int
	last      []string
	// thumbnail gives that of the last audit, or nil.
	thumbnail func() *image.Gray
}

// run is the state of one audit.
type run struct {
	Request
	*drive.Driver
	top *browser.Document
	// ignored is Ignore's selectors, as one list.
	ignored string
	report  Report
	// unlisted are the issues beyond maxIssues, which still count.
	unlisted []Issue
	axe      library
	// resized is when the width last changed, and groups are those of the defects at the width before.
	resized     time.Time
	groups      map[string]bool
	atLastWidth bool
	unanswered  bool
}

// Run audits the current page, and leaves its size as it was.
func (a *Auditor) Run(ctx context.Context, request Request) (Report, error) {
	if err := request.Validate(); err != nil {
		return Report{}, err
	}
	r := &run{Request: request, Driver: a.Driver, report: Report{Capabilities: []string{"dom", "cv"}}}
	r.awaitRequests(ctx)
	var err error
	if r.top, err = a.Driver.Tab().Document(ctx); err != nil {
		return Report{}, err
	}
	if err := r.prepare(ctx); err != nil {
		return Report{}, err
	}
	views, err := r.examine(ctx)
	if err == nil {
		err = r.finish(ctx, len(views) > 1 || request.Widths.Sweep != nil)
	}
	if err != nil {
		return Report{}, err
	}
	if request.Vision {
		r.critique(ctx, a.Model, views)
	}
	r.report.conclude(slices.Concat(r.report.Issues, r.unlisted))
	a.compare(&r.report, views[0].screenshot)
	r.report.Picture = newDrawing(views, r.report.Issues)
	return r.report, nil
}

// awaitRequests keeps a spinner from being audited in place of the page. The wait is for a page that has just been opened.
func (r *run) awaitRequests(ctx context.Context) {
	const maxRequestTime = 3 * time.Second
	if time.Since(r.Tab().Location().Since) < maxLoadingTime {
		rested, _ := r.AwaitRequests(ctx, maxRequestTime) // the next look reports a page that has gone
		r.unanswered = !rested
	}
}

func (r *run) prepare(ctx context.Context) error {
	var selectors []string
	for _, entry := range r.Ignore {
		invalid := -1
		if err := r.top.Call(ctx, &invalid, "target.firstInvalid", []string{entry}); err != nil {
			return err
		} else if invalid >= 0 || strings.Contains(entry, ">>>") {
			return fault.New(fault.Invalid, "in ignore, %s is not a CSS selector, a kind or a word", scrub.Quote(entry))
		}
		selectors = append(selectors, entry)
	}
	r.ignored = strings.Join(selectors, ",")
	if r.wants(accessibility) {
		if err := r.findAxe(ctx); err != nil {
			return err
		}
		r.report.Capabilities = append(r.report.Capabilities, "axe")
	}
	return r.top.Call(ctx, nil, "whole.load")
}

// examine runs the rules at the widths that were asked for, and pictures the page at some of them.
func (r *run) examine(ctx context.Context) ([]*view, error) {
	size := r.Context.Device().Viewport
	// A change of width would start transitions, and the audit would judge a page that is halfway through one.
	if err := r.top.Call(ctx, nil, "still.hold"); err != nil {
		return nil, err
	}
	defer func() {
		ctx, cancel := cleanupContext(ctx)
		defer cancel()
		_ = r.resize(ctx, size.Width)
		_ = r.top.Call(ctx, nil, "still.release")
	}()
	widths := slices.Compact(slices.Sorted(slices.Values(r.Widths.List)))
	if span := r.Widths.Sweep; span != nil {
		if err := r.sweep(ctx, *span); err != nil {
			return nil, err
		}
		widths = r.sheetWidths(*span)
	} else if len(widths) == 0 {
		widths = []int{size.Width}
	}
	var views []*view
	for i, width := range widths {
		r.atLastWidth = i == len(widths)-1
		shown, err := r.auditAt(ctx, width, r.Widths.Sweep == nil || r.atLastWidth)
		if err != nil {
			return nil, err
		}
		views = append(views, shown)
	}
	return views, nil
}

// cleanupContext is for undoing a change to the page: that must outlast a cancelled call, but not wait for a page that hangs.
func cleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
}

// shareOfTime gives a slow part of an audit a third of the time that the call has left, so that a report still comes of it.
func shareOfTime(ctx context.Context) (hasTime func() bool) {
	deadline, limited := ctx.Deadline()
	until := time.Now().Add(time.Until(deadline) / 3)
	return func() bool { return !limited || time.Now().Before(until) }
}

func (r *run) resize(ctx context.Context, width int) error {
	if size := r.Context.Device().Viewport; size.Width != width {
		r.resized = time.Now()
		return r.Context.Resize(ctx, browser.Size{Width: width, Height: size.Height})
	}
	return nil
}

// auditAt pictures the page at one width, after running every rule there if whole.
func (r *run) auditAt(ctx context.Context, width int, whole bool) (*view, error) {
	s, err := r.look(ctx, width, whole)
	for err == nil && r.mayYetDraw(ctx, s) {
		s, err = r.look(ctx, width, whole)
	}
	if err != nil {
		return nil, err
	}
	px, boxes := newPixels(r, s), map[string]browser.Box{}
	var issues []Issue
	if r.Widths.Sweep == nil {
		issues = r.confirmed(ctx, px, s.Defects)
	} else {
		for _, d := range s.Defects {
			boxes[d.Group] = cmp.Or(boxes[d.Group], d.Box)
		}
		issues = r.confirmed(
			ctx,
			px,
			slices.DeleteFunc(slices.Clone(s.Defects), func(d defect) bool { return !d.Once }),
		)
	}
	if whole {
		for _, rule := range contentRules {
			issues = append(issues, rule.find(ctx, r, s, px)...)
		}
	}
	if err := cmp.Or(px.err, ctx.Err()); err != nil {
		return nil, err
	}
	for _, issue := range issues {
		cause := causeOf(issue)
		if r.add(issue, Range{width, width}) {
			boxes[cause] = cmp.Or(boxes[cause], issue.BBox)
		}
		if r.Widths.Sweep != nil {
			r.widen(cause, *r.Widths.Sweep)
		}
	}
	r.findCauses(ctx, width)
	return r.picture(ctx, s, width, boxes)
}
