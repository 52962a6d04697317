package audit

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/picture"
	"sightline/internal/page/vision"
)

// The model gets a minute, and less if the call would otherwise have no time left to hand back the local report.
const maxCritiqueTime, timeToReply = time.Minute, 3 * time.Second

// critique adds what a model sees in the pictures. Whatever becomes of that, the report keeps all that it had.
func (r *run) critique(ctx context.Context, model vision.Model, views []*view) {
	limit := maxCritiqueTime
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		limit = min(limit, left-min(timeToReply, left/2))
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	request := vision.Request{Kinds: visibleKinds}
	for _, v := range views {
		img, err := picture.DecodeRGBA(v.jpeg)
		if err != nil {
			r.note("vision did not run: " + err.Error())
			return
		}
		request.Views = append(request.Views, vision.View{Width: v.width, Picture: img})
	}
	for _, issue := range r.report.Issues {
		request.Known = append(request.Known, issue.Kind+": "+issue.Message)
	}
	findings, err := model.Critique(ctx, request)
	if err != nil {
		r.note("vision did not run: " + err.Error())
		return
	}
	r.report.Capabilities = append(r.report.Capabilities, "vision")
	if slices.ContainsFunc(views, func(v *view) bool { return v.PageHeight > max(tallestPicture, v.Height) }) {
		r.note(fmt.Sprintf("the model saw only the top %d px of the page", tallestPicture))
	}
	for n, finding := range findings {
		v, issue := views[finding.View], r.advice(finding, views[finding.View].scale)
		issue.cause = fmt.Sprint("vision ", n)
		if len(views) > 1 {
			issue.Widths = &Range{v.width, v.width}
		}
		if r.wants(issue.Kind) && !v.spares(issue) {
			v.boxes[issue.cause] = issue.BBox
			r.report.Issues = append(r.report.Issues, issue)
		}
	}
}

// advice can warn and never fail. Its words are quoted, since a page can put them in the model's mouth.
func (r *run) advice(finding vision.Finding, scale float64) Issue {
	if !slices.Contains(visibleKinds, finding.Kind) {
		finding.Kind = "other"
	}
	area := finding.Area
	box := browser.Box{
		X:      float64(area.Min.X) / scale,
		Y:      float64(area.Min.Y) / scale,
		Width:  float64(area.Dx()) / scale,
		Height: float64(area.Dy()) / scale,
	}
	issue := subject{
		Box: box,
	}.issue(
		finding.Kind,
		"warning",
		"a model says "+scrub.Quote(r.Observer.Hide(finding.Message)),
	)
	issue.Source, issue.Confidence = "vision", "low"
	return issue
}

// spares reports an issue that lies mostly on an element which has opted out of its kind.
func (v *view) spares(issue Issue) bool {
	return slices.ContainsFunc(v.Spared, func(s subject) bool {
		return s.ignores(issue.Kind) && s.Box.Intersect(issue.BBox).Area() > issue.BBox.Area()/2
	})
}
