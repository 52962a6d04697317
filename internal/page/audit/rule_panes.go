package audit

import (
	"context"
	"slices"

	"sightline/browser"
	"sightline/internal/inpage"
)

// What a pane hides is audited in two steps. The page is first inspected as if its panes were unrolled, which is quick
// and gives suspects. Each suspect is then scrolled to, and must be found by the ordinary rules and pixels there.
// So a sound pane is not scrolled at all, and nothing is reported that a person would not see.

var (
	jsReveal         = inpage.Func1[revealed, bool]("reveal.show")
	jsPutScrollsBack = inpage.Func[inpage.Nothing]("reveal.putBack")
)

// So many places are scrolled to however slow the machine is. More are while there is time.
const assuredStops = 12

// revealed is a place to scroll to.
type revealed struct {
	Ref    int           `json:"ref"`
	Offset browser.Point `json:"offset"`
}

// suspect is a defect or a text that a pane or a frame hides.
type suspect struct {
	subject
	spot
	// group is a defect's. It is empty for a text whose contrast is in doubt.
	group string
}

// paneExcerpt is the picture of an issue, with its pane scrolled to it.
type paneExcerpt struct {
	excerpt
	box browser.Box
}

func init() { addRule(65, issuesInPanes) }

func issuesInPanes(ctx context.Context, r *run, found evidence) ([]Issue, error) {
	if !found.HidesContent {
		return nil, nil
	}
	unrolled, err := r.inspect(ctx, inspection{Whole: true, Unrolled: true})
	if err != nil {
		return nil, err
	}

	reported := map[string]bool{}
	for _, issue := range found.issues {
		reported[issue.group] = true
	}
	suspects := r.suspectDefects(r.unswept(unrolled.Defects), reported)
	suspects = append(suspects, r.suspectTexts(unrolled.Inks, reported)...)
	return r.tour(ctx, suspects, true)
}

func (r *run) suspectDefects(defects []defect, reported map[string]bool) []suspect {
	var suspects []suspect
	for _, d := range defects {
		if d.Away && !reported[d.Group] && r.wantsDefect(d) {
			suspects = append(suspects, suspect{subject: d.subject, spot: d.spot, group: d.Group})
		}
	}
	return suspects
}

func (r *run) suspectTexts(inks []ink, reported map[string]bool) []suspect {
	var suspects []suspect
	for _, text := range inks {
		if !text.Away || !r.wantsContrastOf(text) {
			continue
		}
		if text.Behind != nil {
			issue, tooFaint := text.plainIssue()
			if !tooFaint || reported[issue.group] {
				continue
			}
		}
		suspects = append(suspects, suspect{subject: text.subject, spot: text.spot})
	}
	return suspects
}

// tour scrolls to each suspect that no earlier stop has shown, and puts the panes back.
func (r *run) tour(ctx context.Context, suspects []suspect, whole bool) ([]Issue, error) {
	var scrolled []*browser.Document
	defer r.putBack(ctx, "its scroll positions", func(ctx context.Context) error {
		// Two documents may have moved one pane, and the first knows where it stood.
		slices.Reverse(scrolled)
		return callInEach(ctx, scrolled, jsPutScrollsBack)
	})

	var issues []Issue
	hasTime := shareOfTime(ctx)
	for stops := 0; len(suspects) > 0; stops++ {
		if stops >= assuredStops && !hasTime() {
			r.outOfTime("look at all that the page's panes scroll to")
			break
		}
		next := suspects[0]
		if !slices.Contains(scrolled, next.document) {
			scrolled = append(scrolled, next.document)
		}

		found, left, err := r.visit(ctx, suspects, whole)
		if err != nil {
			return nil, err
		}
		issues = append(issues, found...)
		suspects = left
	}
	return issues, nil
}

// visit scrolls to the first suspect, and judges it along with the others that then show. It returns the rest.
func (r *run) visit(ctx context.Context, suspects []suspect, whole bool) (issues []Issue, left []suspect, err error) {
	first := suspects[0]
	present, err := jsReveal(ctx, first.document, revealed{Ref: first.Ref, Offset: first.Offset})
	if err != nil {
		return nil, nil, err
	}
	if !present {
		return nil, suspects[1:], nil // the page has taken it away, so there is nothing left to judge
	}
	s, err := r.inspect(ctx, inspection{Whole: whole})
	if err != nil {
		return nil, nil, err
	}

	here, left := s.partition(suspects)
	issues, err = r.judgeSuspects(ctx, s, here)
	if err != nil {
		return nil, nil, err
	}
	for i := range issues {
		issue := &issues[i]
		if err := r.pictureInPane(ctx, s, issue); err != nil {
			return nil, nil, err
		}
		// The report's boxes are those of the page as it was scrolled.
		at := slices.IndexFunc(here, func(known suspect) bool { return known.Ref == issue.subject.Ref })
		issue.placeOn(here[at].subject)
		left = slices.DeleteFunc(left, func(other suspect) bool { return other.group == issue.group })
	}
	return issues, left, nil
}

// partition tells the suspects that a scene shows from the rest. The first always counts as shown, so that a tour ends.
func (s *scene) partition(suspects []suspect) (shown, rest []suspect) {
	inView := map[suspectID]bool{}
	for _, d := range s.Defects {
		if !d.Away {
			inView[suspectID{ref: d.Ref, group: d.Group}] = true
		}
	}
	for _, text := range s.Inks {
		if !text.Away {
			inView[suspectID{ref: text.Ref}] = true
		}
	}

	for i, candidate := range suspects {
		if i == 0 || inView[candidate.id()] {
			shown = append(shown, candidate)
		} else {
			rest = append(rest, candidate)
		}
	}
	return shown, rest
}

// suspectID is the same for a suspect in any scene.
type suspectID struct {
	ref   int
	group string
}

func (s suspect) id() suspectID { return suspectID{ref: s.Ref, group: s.group} }

// judgeSuspects asks about the suspects alone. Whatever else a scrolled pane gives, as under a sticky heading, is chance.
func (r *run) judgeSuspects(ctx context.Context, s *scene, suspects []suspect) ([]Issue, error) {
	suspected := map[suspectID]bool{}
	for _, known := range suspects {
		suspected[known.id()] = true
	}
	narrowed := *s
	narrowed.Defects = slices.DeleteFunc(slices.Clone(s.Defects), func(d defect) bool {
		return !suspected[suspectID{ref: d.Ref, group: d.Group}]
	})
	narrowed.Inks = slices.DeleteFunc(slices.Clone(s.Inks), func(text ink) bool {
		return !suspected[suspectID{ref: text.Ref}]
	})

	px := newPixels(ctx, r, &narrowed)
	defects, err := r.confirmed(ctx, px, narrowed.Defects)
	if err != nil {
		return nil, err
	}
	faint, err := lowContrast(ctx, r, evidence{scene: &narrowed, pixels: px})
	if err != nil {
		return nil, err
	}
	return firstOfEachGroup(append(defects, faint...)), nil
}

func firstOfEachGroup(issues []Issue) []Issue {
	var firsts []Issue
	for _, issue := range issues {
		if !slices.ContainsFunc(firsts, func(known Issue) bool { return known.group == issue.group }) {
			firsts = append(firsts, issue)
		}
	}
	return firsts
}

func (r *run) pictureInPane(ctx context.Context, s *scene, issue *Issue) error {
	area := surroundings(issue.BBox, s.metrics, s.pictureWidth())
	if area.Empty() || r.paneExcerpts >= maxExcerpts*maxWidths {
		return nil
	}
	r.paneExcerpts++
	jpeg, err := r.capture(ctx, area, "jpeg")
	issue.inPane = &paneExcerpt{excerpt: excerpt{area: area, jpeg: jpeg}, box: issue.BBox}
	return err
}
