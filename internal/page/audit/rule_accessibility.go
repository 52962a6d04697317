package audit

import (
	"context"
	"fmt"
	"slices"

	"sightline/browser"
	"sightline/internal/page/source"
	"sightline/snapshot"
)

var jsFindBarriers = snapshot.Func[scene]("barriers.find")

const (
	// Finding a source line is slow, so only so many are found. Elements beyond that are grouped by how they are built.
	maxLocated = 150
	// When so many elements that are built alike were written at one place, they stand for the rest.
	enoughAgreeing = 3
)

func init() { addRule(90, barriers) }

// barriers comes last, since a page may change when the focus goes through it.
func barriers(ctx context.Context, r *run, _ evidence) ([]Issue, error) {
	if !r.wants(accessibility) {
		return nil, nil
	}
	found, err := r.gather(r.top, r.entersForAccessibility, func(d *browser.Document) (scene, error) {
		if err := r.axe.loadInto(ctx, d); err != nil {
			return scene{}, err
		}
		return jsFindBarriers(ctx, r.Observer, d)
	})
	if err != nil {
		return nil, err
	}

	defects := found.Defects
	if r.atLastWidth {
		ofKeyboard, err := r.tabThrough(ctx, found.documents)
		if err != nil {
			return nil, err
		}
		defects = append(defects, ofKeyboard...)
	}
	return r.groupBySource(ctx, defects), nil
}

// groupBySource makes one issue of all the elements that break a rule and were written at one place.
func (r *run) groupBySource(ctx context.Context, defects []defect) []Issue {
	var issues []Issue
	// The groups by source that were found so far, for each group by build.
	sourcesOf := map[string][]string{}
	located := 0
	hasTime := shareOfTime(ctx)

	for _, d := range defects {
		if d.ignores(accessibility) {
			continue
		}
		issue := d.asIssue()
		issue.Rule = d.Finding.Rule
		issue.Elements = 1

		sources := sourcesOf[d.Group]
		switch {
		case len(sources) >= enoughAgreeing && len(sortedSet(sources)) == 1:
			issue.group = sources[0]
		case !r.top.Traced() || d.Finding.Shared:
			// The group by build is all there is.
		case located == maxLocated || !hasTime():
			r.note("some elements were grouped by how they are built, and not by their source lines")
		default:
			located++
			issue.Location = r.locate(ctx, d.subject)
			if isCertain(issue.Location) {
				lead := issue.Location.Lead()
				issue.group = fmt.Sprintf("%s %s:%d:%d", issue.Rule, lead.File, lead.Line, lead.Column)
			}
			sourcesOf[d.Group] = append(sources, issue.group)
		}

		at := slices.IndexFunc(issues, func(known Issue) bool { return known.group == issue.group })
		if at >= 0 {
			issues[at].Elements++
		} else {
			issues = append(issues, issue)
		}
	}
	return issues
}

func isCertain(at *source.Location) bool {
	return at != nil && (at.Confidence == source.Exact || at.Confidence == source.Matched)
}
