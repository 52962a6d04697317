package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source/project"
	"sightline/snapshot"
)

// contentRules are those that do not work on geometry. A new rule is one more function here.
var contentRules = []func(context.Context, *run, *scene, *pixels) []Issue{
	blankPage, errorsOnShow, brokenImages, failedLoads, missingElements, lowContrast, faultyText, textInPictures,
}

// figure is an image, a canvas or the like.
type figure struct {
	subject
	Tag    string `json:"tag"`
	URL    string `json:"url"`
	Broken bool   `json:"broken"`
}

func blankPage(_ context.Context, _ *run, s *scene, _ *pixels) []Issue {
	if !s.Blank || len(s.Overlays) > 0 {
		return nil
	}
	return []Issue{subject{}.issue("blank", "critical", "the page shows nothing")}
}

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

func brokenImages(_ context.Context, _ *run, s *scene, _ *pixels) (issues []Issue) {
	var failed []browser.Request
	for _, d := range s.documents {
		failed = append(failed, d.FailedResources()...)
	}
	for _, image := range s.Pictures {
		for _, request := range failed {
			image.Broken = image.Broken || request.URL == image.URL
		}
		if image.Broken {
			issue := image.issue("broken_image", "error", "{it} does not show: "+scrub.Quote(scrub.URL(pathOnly(image.URL)))+" is missing or is not a picture")
			issue.cause = "image " + image.URL
			issues = append(issues, issue)
		}
	}
	return issues
}

// pathOnly keeps a message the same when a server moves to another port.
func pathOnly(address string) string {
	if rest, ok := strings.CutPrefix(address, "http"); ok {
		_, path, _ := strings.Cut(strings.TrimLeft(rest, "s:/"), "/")
		return "/" + path
	}
	return address
}

func failedLoads(_ context.Context, r *run, s *scene, _ *pixels) (issues []Issue) {
	at := r.Tab().Location()
	requests, _ := r.Context.Requests()
	for _, request := range requests {
		shown := slices.ContainsFunc(s.Pictures, func(image figure) bool { return image.URL == request.URL })
		if !request.Failed() || !request.MadeSince(at.Since) || request.Tab != r.Tab().Number() || shown || strings.HasSuffix(request.URL, "/favicon.ico") {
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
		issue := subject{}.issue(kind, severity, fmt.Sprintf("the %s %s failed (%s)", request.Type, scrub.Quote(scrub.URL(pathOnly(request.URL))), cmp.Or(request.Error, strconv.Itoa(request.Status))))
		if project.Origin(request.URL) != project.Origin(at.URL) {
			issue.Confidence = "low" // another site may be out of reach only from here
		}
		issues = append(issues, issue)
	}
	return issues
}

func missingElements(ctx context.Context, r *run, _ *scene, px *pixels) (issues []Issue) {
	for _, written := range r.Expect {
		target, _ := snapshot.ParseTarget(written, "")
		found, err := r.Observer.Visible(ctx, r.Tab(), target)
		px.err = cmp.Or(px.err, err)
		if found.Total == 0 {
			issues = append(issues, subject{}.issue("missing_element", "error", "nothing visible matches "+target.String()))
		}
	}
	return issues
}
