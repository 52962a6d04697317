package audit

import (
	"context"
	"slices"
)

// rule judges a page's content. The rules on boxes and lines run in the page, from js/audit/rules.
type rule struct {
	order int
	find  func(context.Context, *run, evidence) ([]Issue, error)
}

// evidence is what a rule has to go on, at one width.
type evidence struct {
	*scene
	pixels *pixels
	// issues are those that earlier rules have found.
	issues []Issue
}

var contentRules []rule

// addRule is called once by each rule_*.go file. Of issues that are equally severe, those of a lower order come first.
func addRule(order int, find func(context.Context, *run, evidence) ([]Issue, error)) {
	contentRules = append(contentRules, rule{order: order, find: find})
	slices.SortFunc(contentRules, func(a, b rule) int { return a.order - b.order })
}
