package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sightline/browser"
	"sightline/internal/page/source"
	"sightline/snapshot"
)

// Finding a source line is slow, so only so many are found. Elements beyond that are grouped by how they are built.
const maxPlaced = 150

func init() { addRule(90, barriers) }

// barriers comes last, since a page may change when the focus goes through it.
func barriers(ctx context.Context, r *run, _ *scene, px *pixels) []Issue {
	if !r.wants(accessibility) || px.err != nil {
		return nil
	}
	found, err := r.eachDocument(r.top, new(maxFrames), func(d *browser.Document, s *scene) error {
		if err := r.axe.loadInto(ctx, d); err != nil {
			return err
		}
		return r.Observer.Call(ctx, d, s, "barriers.find", nil)
	})
	if px.err = err; err != nil {
		return nil
	}
	defects := found.Defects
	if r.atLastWidth {
		var more []defect
		more, px.err = r.tabThrough(ctx, found.documents)
		defects = append(defects, more...)
	}
	return r.byCause(ctx, defects)
}

// eachDocument gathers the defects of a document and of its frames, whatever their origin.
func (r *run) eachDocument(
	d *browser.Document,
	framesLeft *int,
	ask func(*browser.Document, *scene) error,
) (*scene, error) {
	s := &scene{documents: []*browser.Document{d}}
	if err := ask(d, s); err != nil {
		return nil, err
	}
	s.eachSubject(func(s *subject) { s.document = d })
	for _, f := range s.Frames {
		child := d.Child(f.ID)
		switch {
		case child == nil || f.ignores(accessibility):
		case *framesLeft == 0:
			r.note(fmt.Sprintf("only the first %d frames were audited", maxFrames))
		default:
			*framesLeft--
			if inner, err := r.eachDocument(child, framesLeft, ask); err == nil {
				s.absorb(inner, f)
			} else if !child.Gone() {
				return nil, err
			}
		}
	}
	return s, nil
}

// byCause makes one issue of all the elements that break a rule and were written at one place.
func (r *run) byCause(ctx context.Context, defects []defect) (issues []Issue) {
	// The places found so far for elements that are built alike. Three that agree stand for the rest.
	places, asked, hasTime := map[string][]string{}, 0, shareOfTime(ctx)
	for _, d := range defects {
		if d.ignores(accessibility) {
			continue
		}
		rule, known := d.Finding, places[d.Group]
		issue := d.issue(accessibility, rule.Severity, rule.Message)
		issue.Rule, issue.cause, issue.Elements = rule.Rule, d.Group, 1
		switch {
		case len(known) >= 3 && len(slices.Compact(slices.Clone(known))) == 1:
			issue.cause = known[0]
		case !r.top.Traced() || rule.Shared:
		case asked == maxPlaced || !hasTime():
			r.note("some elements were grouped by how they are built, and not by their source lines")
		default:
			asked++
			issue.Location = r.locate(ctx, d.subject)
			issue.cause = cmp.Or(causeAt(rule.Rule, issue.Location), d.Group)
			places[d.Group] = append(known, issue.cause)
		}
		if at := slices.IndexFunc(issues, func(other Issue) bool { return other.cause == issue.cause }); at >= 0 {
			issues[at].Elements++
		} else {
			issues = append(issues, issue)
		}
	}
	return issues
}

func causeAt(rule string, at *source.Location) string {
	if at == nil || at.Confidence != source.Exact && at.Confidence != source.Matched {
		return ""
	}
	lead := at.Lead()
	return fmt.Sprint(rule, " ", lead.File, ":", lead.Line, ":", lead.Column)
}

func (r *run) locate(ctx context.Context, s subject) *source.Location {
	found, err := r.Sources.Locate(ctx, snapshot.Element{Ref: s.Ref, Document: s.document})
	if err != nil {
		return nil
	}
	return &found.Location
}
