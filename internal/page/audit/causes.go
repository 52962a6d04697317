package audit

import (
	"context"
	"slices"

	"sightline/internal/page/explain"
	"sightline/snapshot"
)

// maxExplained bounds the time that an audit spends on causes, at each width.
const maxExplained = 8

// effects says, for a kind of issue, which effect of an explanation is its cause.
var effects = map[string][]string{
	"overflow": {"overflowing"},
	"layout":   {"overflowing"},
	"clipped":  {"clipped"},
	"overlap":  {"covered", "overflowing"},
	"contrast": {"value"},
}

// findCauses explains the issues that show at the page's present width.
func (r *run) findCauses(ctx context.Context, width int) {
	if !r.top.Traced() {
		return
	}
	finder, asked := r.Finder(), 0
	for i := range r.report.Issues {
		issue := &r.report.Issues[i]
		if effects[issue.Kind] == nil || issue.Cause != nil || issue.subject.Ref == 0 || width < issue.Widths.From ||
			width > issue.Widths.To ||
			asked == maxExplained {
			continue
		}
		asked++
		property := ""
		if issue.Kind == "contrast" {
			property = "color"
		}
		found, _ := finder.Explain(
			ctx,
			snapshot.Element{Ref: issue.subject.Ref, Document: issue.subject.document},
			property,
		)
		if at := slices.IndexFunc(
			found.Causes,
			func(c explain.Cause) bool { return slices.Contains(effects[issue.Kind], c.Effect) },
		); at >= 0 &&
			found.Causes[at].Line > 0 {
			issue.Cause = &found.Causes[at]
		}
	}
}
