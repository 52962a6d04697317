package audit

import (
	"context"
	"slices"

	"sightline/internal/page/explain"
)

// maxExplained bounds the time that an audit spends on causes, at each width.
const maxExplained = 8

// causeQuestion is what to ask of an explanation for a kind of issue.
type causeQuestion struct {
	// property is empty to ask about the element's box.
	property string
	// effects are those of a declaration that make it the cause.
	effects []string
}

var causeQuestions = map[string]causeQuestion{
	"overflow": {effects: []string{"overflowing"}},
	"layout":   {effects: []string{"overflowing"}},
	"clipped":  {effects: []string{"clipped"}},
	"overlap":  {effects: []string{"covered", "overflowing"}},
	"contrast": {effects: []string{"value"}, property: "color"},
}

// findCauses names the declarations behind the issues that show at the page's present width.
func (r *run) findCauses(ctx context.Context, width int) {
	if !r.top.Traced() {
		return
	}
	finder := r.Finder()
	asked := 0
	for i := range r.report.Issues {
		issue := &r.report.Issues[i]
		question, explicable := causeQuestions[issue.Kind]
		if !explicable || issue.Cause != nil || issue.subject.Ref == 0 || !issue.Widths.holds(width) {
			continue
		}
		if asked == maxExplained {
			return
		}
		asked++

		explanation, err := finder.Explain(ctx, issue.subject.element(), question.property)
		if err != nil {
			r.note("the cause of an issue could not be looked for")
			continue
		}
		issue.Cause = question.answerAmong(explanation.Causes)
	}
}

// answerAmong is the first cause with a fitting effect, if its line is known.
func (q causeQuestion) answerAmong(causes []explain.Cause) *explain.Cause {
	at := slices.IndexFunc(causes, func(cause explain.Cause) bool { return slices.Contains(q.effects, cause.Effect) })
	if at < 0 || causes[at].Line == 0 {
		return nil
	}
	return &causes[at]
}
