package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/match"
)

func init() { addRule(40, failedLoads) }

func failedLoads(_ context.Context, r *run, found evidence) ([]Issue, error) {
	page := r.Tab().Location()
	requests, _ := r.Context.Requests()

	var issues []Issue
	for _, request := range requests {
		isOfThisPage := request.Tab == r.Tab().Number() && request.MadeSince(page.Since)
		if !request.Failed() || !isOfThisPage || strings.HasSuffix(request.URL, "/favicon.ico") {
			continue
		}
		// The rule on images names the element too.
		if slices.ContainsFunc(found.Pictures, func(image figure) bool { return image.URL == request.URL }) {
			continue
		}
		issues = append(issues, r.loadIssue(request, page.URL))
	}
	return issues, nil
}

func (r *run) loadIssue(request browser.Request, pageURL string) Issue {
	// Without its styles or scripts a page is broken. Anything else may be something that it can do without.
	issue := pageIssue("other", "warning", fmt.Sprintf("the %s %s failed", request.Type, r.nameOfResource(request.URL)))
	switch request.Type {
	case "stylesheet", "script":
		issue.Severity = "error"
	case "image":
		issue.Kind = "broken_image"
	}

	// The browser may ask twice, and word the second failure otherwise.
	issue.detail = " (" + cmp.Or(request.Error, strconv.Itoa(request.Status)) + ")"
	issue.group = "load " + request.URL
	if !match.SameOrigin(request.URL, pageURL) {
		issue.Confidence = "low" // another site may be out of reach only from here
	}
	return issue
}
