package audit

import (
	"slices"
	"strings"
)

// Keys sorts all the issues of an audit, listed or not, by whether the request knew them.
//
// A key names an issue from one run to the next. Users store keys, so a rule that rewords the message which it gives to
// subject.issue turns their accepted issues into new ones. An issue's detail, source line and box are no part of it.
type Keys struct {
	Known []string `json:"known"`
	New   []string `json:"new"`
}

// passOverKnown takes out the issues whose keys are known.
func passOverKnown(issues []Issue, known []string) ([]Issue, *Keys) {
	var fresh []Issue
	keys := &Keys{}
	for _, issue := range issues {
		if issue.isAmong(known) {
			keys.Known = append(keys.Known, issue.key)
			continue
		}
		keys.New = append(keys.New, issue.key)
		fresh = append(fresh, issue)
	}
	return fresh, keys
}

// isAmong also takes a key that ends before ", as in " within the page's own quoted text, since users have such keys stored.
func (i Issue) isAmong(known []string) bool {
	shortened, _, _ := strings.Cut(i.key, ", as in ")
	return slices.Contains(known, i.key) || slices.Contains(known, shortened)
}
