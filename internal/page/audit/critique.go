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
const (
	maxCritiqueTime = time.Minute
	timeToReply     = 3 * time.Second
)

// critique adds what a model sees in the pictures. Whatever becomes of that, the report keeps all that it had.
func (r *run) critique(ctx context.Context, model vision.Model, views []*view) {
	findings, err := r.askModel(ctx, model, views)
	if err != nil {
		r.note("vision did not run: " + err.Error())
		return
	}
	r.report.Capabilities = append(r.report.Capabilities, "vision")
	if slices.ContainsFunc(views, (*view).isCut) {
		r.note(fmt.Sprintf("the model saw only the top %d px of the page", tallestPicture))
	}

	for n, finding := range findings {
		shown := views[finding.View]
		issue := advice(finding, shown.scale)
		issue.group = fmt.Sprint("vision ", n)
		if len(views) > 1 {
			issue.Widths = &Range{From: shown.width, To: shown.width}
		}
		if r.wants(issue.Kind) && !shown.spares(issue) {
			shown.places[issue.group] = place{box: issue.BBox}
			r.report.Issues = append(r.report.Issues, issue)
		}
	}
}

func (r *run) askModel(ctx context.Context, model vision.Model, views []*view) ([]vision.Finding, error) {
	limit := maxCritiqueTime
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		limit = min(limit, left-min(timeToReply, left/2))
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()

	request := vision.Request{Kinds: visibleKinds}
	for _, shown := range views {
		img, err := picture.DecodeRGBA(shown.jpeg)
		if err != nil {
			return nil, err
		}
		request.Views = append(request.Views, vision.View{Width: shown.width, Picture: img})
	}
	// These leave the machine, and not by way of a reply.
	scrubber := scrub.NewScrubber(r.Observer.Secrets())
	for _, issue := range r.report.Issues {
		request.Known = append(request.Known, issue.Kind+": "+scrubber.Text(issue.Message))
	}
	return model.Critique(ctx, request)
}

// advice can warn and never fail. Its words are quoted, since a page can put them in the model's mouth.
func advice(finding vision.Finding, scale float64) Issue {
	kind := finding.Kind
	if !slices.Contains(visibleKinds, kind) {
		kind = "other"
	}
	area := subject{Box: browser.Box{
		X:      float64(finding.Area.Min.X) / scale,
		Y:      float64(finding.Area.Min.Y) / scale,
		Width:  float64(finding.Area.Dx()) / scale,
		Height: float64(finding.Area.Dy()) / scale,
	}}

	issue := area.issue(kind, "warning", "a model says "+scrub.Quote(finding.Message))
	issue.Source = "vision"
	issue.Confidence = "low"
	return issue
}

// isCut reports a page that goes on below what the model is shown.
func (v *view) isCut() bool { return v.PageHeight > max(tallestPicture, v.Height) }

// spares reports an issue that lies mostly on an element which has opted out of its kind.
func (v *view) spares(issue Issue) bool {
	return slices.ContainsFunc(v.Spared, func(s subject) bool {
		return s.ignores(issue.Kind) && s.Box.Intersect(issue.BBox).Area() > issue.BBox.Area()/2
	})
}
