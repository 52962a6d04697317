package audit

import (
	"context"
	"fmt"
	"slices"

	"sightline/internal/base/scrub"
)

func init() { addRule(20, errorsOnShow) }

func errorsOnShow(_ context.Context, r *run, found evidence) ([]Issue, error) {
	var issues []Issue
	for _, overlay := range found.Overlays {
		issues = append(issues, overlayIssue(overlay))
	}

	page := r.Tab().Location()
	if page.Status >= 400 {
		message := fmt.Sprintf("the page answered with status %d", page.Status)
		issues = append(issues, pageIssue("error_text", "critical", message))
	}

	entries, _ := r.Context.Console()
	for _, entry := range entries {
		isOfThisPage := entry.Tab == r.Tab().Number() && !entry.Time.Before(page.Since)
		if entry.Uncaught && isOfThisPage {
			message := "uncaught exception " + scrub.Quote(scrub.Line(entry.Text, 200))
			issues = append(issues, pageIssue("error_text", "error", message))
		}
	}
	return issues, nil
}

func overlayIssue(overlay prose) Issue {
	message := "a dev server's error overlay covers the page"
	if overlay.Text == "" {
		message += "; read its text, or the console"
	} else {
		message += ": " + scrub.Quote(overlay.Text)
	}
	issue := overlay.issue("error_text", "critical", message)
	issue.isOverlay = true
	return issue
}

// keepToOverlay drops the issues of elements while an error overlay covers the page, since they are mostly the overlay's own.
func (r *run) keepToOverlay() {
	coversPage := func(issue Issue) bool { return issue.isOverlay && !issue.subject.inFrame() }
	if !slices.ContainsFunc(r.report.Issues, coversPage) {
		return
	}
	r.report.Issues = slices.DeleteFunc(r.report.Issues, func(issue Issue) bool {
		return issue.subject.Ref != 0 && !coversPage(issue)
	})
	r.report.Incomplete.Add("the page's elements are not audited while the overlay covers them")
}
