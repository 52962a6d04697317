package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
)

const overlayMessage = "a dev server's error overlay covers the page"

func init() { addRule(20, errorsOnShow) }

func errorsOnShow(_ context.Context, r *run, s *scene, _ *pixels) (issues []Issue) {
	for _, overlay := range s.Overlays {
		said := "; read its text, or the console"
		if overlay.Text != "" {
			said = ": " + scrub.Quote(overlay.Text)
		}
		issues = append(issues, overlay.issue("error_text", "critical", overlayMessage+said))
	}
	at := r.Tab().Location()
	if at.Status >= 400 {
		issues = append(
			issues,
			subject{}.issue("error_text", "critical", fmt.Sprintf("the page answered with status %d", at.Status)),
		)
	}
	entries, _ := r.Context.Console()
	for _, entry := range entries {
		if entry.Uncaught && entry.Tab == r.Tab().Number() && !entry.Time.Before(at.Since) {
			issues = append(
				issues,
				subject{}.issue("error_text", "error", "uncaught exception "+scrub.Quote(scrub.Line(entry.Text, 200))),
			)
		}
	}
	return issues
}

// keepToOverlay drops the issues of elements while an error overlay covers the page, since they are mostly the overlay's own.
func (r *run) keepToOverlay() {
	isOverlay := func(i Issue) bool { return strings.HasPrefix(i.Message, overlayMessage) && !i.subject.inFrame() }
	if slices.ContainsFunc(r.report.Issues, isOverlay) {
		r.report.Issues = slices.DeleteFunc(
			r.report.Issues,
			func(i Issue) bool { return i.subject.Ref != 0 && !isOverlay(i) },
		)
		r.note("the page's elements are not audited while the overlay covers them")
	}
}
