package audit

import (
	"slices"
	"strings"
)

// Keys sorts all the issues of an audit, listed or not, by whether the request knew them.
type Keys struct {
	Known []string `json:"known"`
	New   []string `json:"new"`
}

// key names an issue from one run to the next. It has no source line, no element that is only an example, and no wording of a failed request.
func (i Issue) key() string {
	cause, _, _ := strings.Cut(i.Message, ", as in ")
	if at := strings.LastIndex(cause, " failed ("); at >= 0 && strings.HasPrefix(i.cause, "load ") {
		cause = cause[:at] + " failed"
	}
	return i.Kind + ": " + cause
}

// passOverKnown takes out the issues that the request knows. Their messages must be final.
func (r *run) passOverKnown() {
	if r.Known == nil {
		return
	}
	keys := &Keys{}
	r.report.Issues = slices.DeleteFunc(r.report.Issues, func(issue Issue) bool {
		known := slices.Contains(r.Known, issue.key())
		if known {
			keys.Known = append(keys.Known, issue.key())
		} else {
			keys.New = append(keys.New, issue.key())
		}
		return known
	})
	r.report.Keys = keys
}
