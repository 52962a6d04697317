package audit

import (
	"context"

	"sightline/browser"
)

func init() { addRule(30, brokenImages) }

func brokenImages(_ context.Context, r *run, s *scene, _ *pixels) (issues []Issue) {
	var failed []browser.Request
	for _, d := range s.documents {
		failed = append(failed, d.FailedResources()...)
	}
	for _, image := range s.Pictures {
		for _, request := range failed {
			image.Broken = image.Broken || request.URL == image.URL
		}
		if image.Broken {
			issue := image.issue(
				"broken_image",
				"error",
				"{it} does not show: "+r.nameOfResource(image.URL)+" is missing or is not a picture",
			)
			issue.cause = "image " + image.URL
			issues = append(issues, issue)
		}
	}
	return issues
}
