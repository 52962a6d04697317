package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sightline/internal/page/source/project"
)

func init() { addRule(40, failedLoads) }

func failedLoads(_ context.Context, r *run, s *scene, _ *pixels) (issues []Issue) {
	at := r.Tab().Location()
	requests, _ := r.Context.Requests()
	for _, request := range requests {
		shown := slices.ContainsFunc(s.Pictures, func(image figure) bool { return image.URL == request.URL })
		if !request.Failed() || !request.MadeSince(at.Since) || request.Tab != r.Tab().Number() || shown ||
			strings.HasSuffix(request.URL, "/favicon.ico") {
			continue
		}
		// Without its styles or scripts a page is broken. Anything else may be something that it can do without.
		kind, severity := "other", "warning"
		switch request.Type {
		case "stylesheet", "script":
			severity = "error"
		case "image":
			kind = "broken_image"
		}
		issue := subject{}.issue(
			kind,
			severity,
			fmt.Sprintf(
				"the %s %s failed (%s)",
				request.Type,
				r.nameOfResource(request.URL),
				cmp.Or(request.Error, strconv.Itoa(request.Status)),
			),
		)
		issue.cause = "load " + request.URL // the browser may ask twice, and word the second failure otherwise
		if project.Origin(request.URL) != project.Origin(at.URL) {
			issue.Confidence = "low" // another site may be out of reach only from here
		}
		issues = append(issues, issue)
	}
	return issues
}
