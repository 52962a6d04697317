package audit

import (
	"context"
	"fmt"

	"sightline/internal/base/scrub"
)

func init() { addRule(20, errorsOnShow) }

func errorsOnShow(_ context.Context, r *run, s *scene, _ *pixels) (issues []Issue) {
	for _, overlay := range s.Overlays {
		issues = append(issues, overlay.issue("error_text", "critical", "a dev server's error overlay covers the page; read its text, or the console"))
	}
	at := r.Tab().Location()
	if at.Status >= 400 {
		issues = append(issues, subject{}.issue("error_text", "critical", fmt.Sprintf("the page answered with status %d", at.Status)))
	}
	entries, _ := r.Context.Console()
	for _, entry := range entries {
		if entry.Uncaught && entry.Tab == r.Tab().Number() && !entry.Time.Before(at.Since) {
			issues = append(issues, subject{}.issue("error_text", "error", "uncaught exception "+scrub.Quote(scrub.Line(entry.Text, 200))))
		}
	}
	return issues
}
