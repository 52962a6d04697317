package audit

import "context"

func init() { addRule(30, brokenImages) }

func brokenImages(_ context.Context, r *run, found evidence) ([]Issue, error) {
	failed := map[string]bool{}
	for _, d := range found.documents {
		for _, request := range d.FailedResources() {
			failed[request.URL] = true
		}
	}

	var issues []Issue
	for _, image := range found.Pictures {
		if !image.Broken && !failed[image.URL] {
			continue
		}
		message := "{it} does not show: " + r.nameOfResource(image.URL) + " is missing or is not a picture"
		issue := image.issue("broken_image", "error", message)
		issue.group = "image " + image.URL
		issues = append(issues, issue)
	}
	return issues, nil
}
