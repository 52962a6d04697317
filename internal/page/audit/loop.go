package audit

import (
	"slices"
	"sync"
)

// Loop compares an audit with the session's one before.
type Loop struct {
	Iteration int    `json:"iteration"`
	State     string `json:"state"`
	// Fixed and New count the issues that have gone and come.
	Fixed int `json:"fixed"`
	New   int `json:"new"`
	// SSIM is how alike the two pictures are, from 0 to 1. It decides nothing.
	SSIM *float64 `json:"ssim,omitzero"`
}

// advanceLoop decides the loop's state by the set of issues alone, and remembers this audit for the next.
func (a *Auditor) advanceLoop(report Report, shown screenshot) Loop {
	var issues []string
	for _, issue := range report.Issues {
		// A model words the same defect anew each time, and a loop that counted its issues could never be stuck.
		if issue.Source != "vision" {
			issues = append(issues, issue.Kind+" "+issue.Message)
		}
	}
	thumbnail := sync.OnceValue(shown.thumbnail)

	a.iteration++
	loop := Loop{Iteration: a.iteration}
	if a.iteration > 1 {
		loop.Fixed = countMissing(a.lastIssues, issues)
		loop.New = countMissing(issues, a.lastIssues)
		if a.lastThumbnail() != nil && thumbnail() != nil {
			loop.SSIM = new(similarity(a.lastThumbnail(), thumbnail()))
		}
	}

	switch {
	case report.Verdict == "pass":
		loop.State = "passed"
	case a.iteration == 1:
		loop.State = "first"
	case loop.Fixed+loop.New == 0:
		loop.State = "stuck"
	default:
		loop.State = "progressed"
	}

	a.lastIssues = issues
	a.lastThumbnail = thumbnail
	return loop
}

// countMissing counts the issues that others lacks.
func countMissing(issues, others []string) int {
	missing := 0
	for _, issue := range issues {
		if !slices.Contains(others, issue) {
			missing++
		}
	}
	return missing
}
