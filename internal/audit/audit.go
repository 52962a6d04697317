package audit

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/drive"
	"sightline/internal/fault"
	"sightline/internal/scrub"
	"sightline/snapshot"
)

const mostIssues = 50

// Auditor audits the pages of one session, and remembers its last audit. Calls must not overlap.
type Auditor struct {
	Driver *drive.Driver

	iteration int
	last      []string
	thumbnail *image.Gray
}

// run is the state of one audit.
type run struct {
	Request
	*drive.Driver
	top *browser.Document
	// ignored is Ignore's selectors, as one list.
	ignored string
	report  Report
}

// scene mirrors what audit.js gives for one width.
type scene struct {
	snapshot.Receipt
	Defects    []defect  `json:"defects"`
	Layout     int       `json:"layout"`
	Width      int       `json:"width"`
	Height     float64   `json:"height"`
	PageWidth  float64   `json:"pageWidth"`
	PageHeight float64   `json:"pageHeight"`
	Texts      []prose   `json:"texts"`
	Inks       []ink     `json:"inks"`
	Pictures   []figure  `json:"pictures"`
	Overlays   []subject `json:"overlays"`
	Blank      bool      `json:"blank"`
}

// Run audits the current page, and leaves its size as it was.
func (a *Auditor) Run(ctx context.Context, request Request) (Report, error) {
	if err := request.check(); err != nil {
		return Report{}, err
	}
	top, err := a.Driver.Tab().Document(ctx)
	if err != nil {
		return Report{}, err
	}
	r := &run{Request: request, Driver: a.Driver, top: top, report: Report{Capabilities: []string{"dom", "cv"}}}
	if err := r.prepare(ctx); err != nil {
		return Report{}, err
	}
	size := r.Context.Device().Viewport
	// A change of width would start transitions, and the audit would judge a page that is halfway through one.
	if err := top.Call(ctx, nil, "still.hold"); err != nil {
		return Report{}, err
	}
	defer func() {
		_ = r.resize(context.WithoutCancel(ctx), size.Width)
		_ = top.Call(context.WithoutCancel(ctx), nil, "still.release")
	}()
	widths := slices.Compact(slices.Sorted(slices.Values(request.Widths.List)))
	if request.Widths.Sweep != nil {
		err = r.sweep(ctx, *request.Widths.Sweep)
		widths = r.sheetWidths(*request.Widths.Sweep)
	} else if len(widths) == 0 {
		widths = []int{size.Width}
	}
	var frames []frame
	for i, width := range widths {
		var shown frame
		if err == nil {
			shown, err = r.auditAt(ctx, width, request.Widths.Sweep == nil || i == len(widths)-1)
		}
		frames = append(frames, shown)
	}
	if err == nil {
		err = r.finish(ctx, len(widths) > 1 || request.Widths.Sweep != nil)
	}
	if err != nil {
		return Report{}, err
	}
	a.compare(&r.report, frames[0].picture)
	r.report.Picture = drawIssues(frames, r.report.Issues)
	return r.report, nil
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
	if r.ignored = strings.Join(selectors, ","); r.Vision {
		r.report.Notes = append(r.report.Notes, "(vision did not run: this version has no model to ask)")
	}
	return r.top.Call(ctx, nil, "picture.prepare", true)
}

func (r *run) resize(ctx context.Context, width int) error {
	if size := r.Context.Device().Viewport; size.Width != width {
		return r.Context.Resize(ctx, browser.Size{Width: width, Height: size.Height})
	}
	return nil
}

func (r *run) look(ctx context.Context, width int, whole bool) (*scene, error) {
	s := &scene{}
	if err := r.resize(ctx, width); err != nil {
		return nil, err
	}
	return s, r.Observer.Call(ctx, r.top, s, "audit.inspect", snapshot.Args{"ignored": r.ignored, "sweeping": r.Widths.Sweep != nil, "whole": whole})
}

// auditAt pictures the page at one width and, if whole, runs every rule there.
func (r *run) auditAt(ctx context.Context, width int, whole bool) (frame, error) {
	s, err := r.look(ctx, width, whole)
	if err != nil {
		return frame{}, err
	}
	shown := frame{width: width, boxes: map[string]browser.Box{}}
	if shown.picture, shown.scale, err = r.picture(ctx, s); err != nil {
		return shown, err
	}
	for _, d := range s.Defects {
		shown.boxes[d.Group] = cmp.Or(shown.boxes[d.Group], d.Box)
	}
	if !whole {
		return shown, nil
	}
	px := &pixels{run: r, scene: s}
	var issues []Issue
	if r.Widths.Sweep == nil {
		issues = r.confirmed(ctx, px, s.Defects)
	}
	for _, rule := range contentRules {
		issues = append(issues, rule(ctx, r, s, px)...)
	}
	for _, issue := range issues {
		if r.add(issue, Range{width, width}); r.Widths.Sweep != nil {
			r.widen(causeOf(issue), *r.Widths.Sweep)
		}
		if _, drawn := shown.boxes[causeOf(issue)]; !drawn {
			shown.boxes[causeOf(issue)] = issue.BBox
		}
	}
	return shown, cmp.Or(px.err, ctx.Err())
}

func causeOf(issue Issue) string { return cmp.Or(issue.cause, issue.Kind+issue.Message) }

// add reports an issue, or extends the widths of the one that has the same cause.
func (r *run) add(issue Issue, widths Range) {
	if !r.wants(issue.Kind) || issue.subject.ignores(issue.Kind) || issue.other.ignores(issue.Kind) {
		return
	}
	issue.cause, issue.Widths = causeOf(issue), &widths
	if !r.widen(issue.cause, widths) {
		r.report.Issues = append(r.report.Issues, issue)
	}
}

func (r *run) widen(cause string, widths Range) bool {
	i := slices.IndexFunc(r.report.Issues, func(known Issue) bool { return known.cause == cause })
	if i >= 0 {
		known := r.report.Issues[i].Widths
		known.From, known.To = min(known.From, widths.From), max(known.To, widths.To)
	}
	return i >= 0
}

// finish puts the worst issues first, and names their elements and source lines.
func (r *run) finish(ctx context.Context, severalWidths bool) error {
	issues := r.report.Issues
	slices.SortStableFunc(issues, func(a, b Issue) int {
		return slices.Index(severities, b.Severity) - slices.Index(severities, a.Severity)
	})
	if r.report.conclude(); len(issues) > mostIssues {
		issues, r.report.Notes = issues[:mostIssues], append(r.report.Notes, "(only the worst 50 issues are listed)")
	}
	refs := []int{}
	for _, issue := range issues {
		refs = append(refs, issue.subject.Ref, issue.other.Ref)
	}
	var selectors []string
	if err := r.top.Call(ctx, &selectors, "audit.selectors", refs); err != nil {
		return err
	}
	for i := range issues {
		issue, clean := &issues[i], func(text string) string { return scrub.Untrusted(r.Observer.Hide(text), 1000) }
		issue.Selector = clean(selectors[2*i])
		issue.Message = clean(strings.NewReplacer("{it}", selectors[2*i], "{other}", selectors[2*i+1]).Replace(issue.Message))
		if !severalWidths {
			issue.Widths = nil
		}
		if issue.subject.Ref != 0 && r.top.Traced() {
			if found, err := r.Sources.Locate(ctx, snapshot.Element{Ref: issue.subject.Ref, Document: r.top}); err == nil {
				issue.Location = &found.Location
			}
		}
	}
	r.report.Issues = issues
	return nil
}

// compare decides the loop's state by the set of issues alone.
func (a *Auditor) compare(report *Report, shown image.Image) {
	var now []string
	for _, issue := range report.Issues {
		now = append(now, issue.Kind+" "+issue.Message)
	}
	missing := func(from, in []string) int {
		return len(slices.DeleteFunc(slices.Clone(from), func(key string) bool { return slices.Contains(in, key) }))
	}
	a.iteration++
	loop, thumbnail := Loop{Iteration: a.iteration, State: "progressed"}, thumbnailOf(shown)
	if a.iteration > 1 {
		loop.Fixed, loop.New, loop.SSIM = missing(a.last, now), missing(now, a.last), new(similarity(a.thumbnail, thumbnail))
	}
	switch {
	case report.Verdict == "pass":
		loop.State = "passed"
	case a.iteration == 1:
		loop.State = "first"
	case loop.Fixed+loop.New == 0:
		loop.State = "stuck"
	}
	report.Loop, a.last, a.thumbnail = loop, now, thumbnail
}
