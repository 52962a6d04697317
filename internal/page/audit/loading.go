package audit

import (
	"context"
	"slices"
	"strings"
	"time"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/page/settle"
	"sightline/snapshot"
)

// extraLoadTime is how much longer than usual a page is waited for, before its audit is called incomplete.
const extraLoadTime = 7 * time.Second

// awaitLoad keeps a spinner from being audited in place of the page, and notes what has still not come.
func (r *run) awaitLoad(ctx context.Context) error {
	// A page that someone has been using is audited as it stands. What it has open by then is a long poll.
	isOld := time.Since(r.Tab().Location().Since) >= maxLoadingTime
	if isOld && !r.Scripted {
		return nil
	}

	pending, err := r.Wait(ctx, settle.AfterLoad(r.Tab()))
	if err != nil {
		return err
	}
	if len(pending) > 0 && !r.awaitsOnlyImages() {
		pending, err = r.waitLonger(ctx)
		if err != nil {
			return err
		}
	}

	// A person sees a page whose images are still arriving, and does not think it broken.
	if len(pending) > 0 && r.awaitsOnlyImages() {
		r.note("some images were still loading")
		pending = nil
	}
	r.loading = pending
	return nil
}

func (r *run) awaitsOnlyImages() bool {
	page := r.Tab().Location()
	unanswered := r.Tab().Unanswered(page.Since)
	if page.Parsing || page.Leaving || len(unanswered) == 0 {
		return false
	}
	return !slices.ContainsFunc(unanswered, func(request browser.Request) bool { return request.Type != "image" })
}

// waitLonger passes over the signs of loading in what is ignored, such as the spinner that a story is about.
func (r *run) waitLonger(ctx context.Context) (incomplete.List, error) {
	selectors := append([]string{`[data-sightline-ignore=""]`}, r.Ignore...)
	ignored, err := snapshot.ParseTarget(":is("+strings.Join(selectors, ",")+")", "")
	if err != nil {
		return nil, err
	}
	ignored.Listed = maxIssues
	found, err := r.Observer.Visible(ctx, r.Tab(), ignored)
	if err != nil {
		return nil, err
	}

	policy := settle.AfterLoad(r.Tab())
	policy.Except = found.Elements
	policy.Limit = extraLoadTime
	if deadline, limited := ctx.Deadline(); limited {
		policy.Limit = min(extraLoadTime, time.Until(deadline)/3)
	}
	return r.Wait(ctx, policy)
}
