package audit

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/match"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/internal/page/source"
	"sightline/internal/page/source/project"
)

var jsSelectors = inpage.Func1[[]int, []string]("audit.selectors")

const (
	maxIssues        = 50
	maxMessageLength = 1000
)

// add reports an issue, or extends the widths of the one of its group. It says whether the issue was wanted.
func (r *run) add(issue Issue, widths Range) bool {
	if !r.wants(issue.Kind) || issue.subject.ignores(issue.Kind) || issue.other.ignores(issue.Kind) {
		return false
	}
	if !r.widen(issue.group, widths) {
		issue.Widths = &widths
		r.report.Issues = append(r.report.Issues, issue)
	}
	return true
}

// widen extends the widths of a group's issue, and reports whether there is one.
func (r *run) widen(group string, widths Range) bool {
	at := slices.IndexFunc(r.report.Issues, func(known Issue) bool { return known.group == group })
	if at < 0 {
		return false
	}
	known := r.report.Issues[at].Widths
	known.From = min(known.From, widths.From)
	known.To = max(known.To, widths.To)
	return true
}

// note says, once, something that does not bear on the verdict.
func (r *run) note(text string) {
	text = "(" + text + ")"
	if !slices.Contains(r.report.Notes, text) {
		r.report.Notes = append(r.report.Notes, text)
	}
}

// finishIssues puts the worst issues first, and names their elements and source lines.
func (r *run) finishIssues(ctx context.Context) error {
	r.keepToOverlay()
	slices.SortStableFunc(r.report.Issues, func(a, b Issue) int { return b.rank() - a.rank() })

	// Only a request that knows some issues needs the keys of those that will not be listed.
	worded := r.report.Issues
	if r.Known == nil {
		worded = worded[:min(len(worded), maxIssues)]
	}
	selectors, err := r.selectors(ctx, worded)
	if err != nil {
		return err
	}

	// A key is stored, and must be the same whatever the secret in it is.
	hide := r.Observer.Hider()
	for i := range worded {
		worded[i].word(selectors, hide)
		if !r.hasSeveralWidths() {
			worded[i].Widths = nil
		}
	}

	if r.Known != nil {
		r.report.Issues, r.report.Keys = passOverKnown(r.report.Issues, r.Known)
	}
	if all := r.report.Issues; len(all) > maxIssues {
		r.report.Issues = slices.Clip(all[:maxIssues])
		r.unlisted = all[maxIssues:]
		r.note(fmt.Sprintf("only the worst %d issues are listed", maxIssues))
	}
	r.locateIssues(ctx)
	return nil
}

// A quotation is matched too, so that a slot's look-alike in the page's own text is passed over.
var slotOrQuotation = regexp.MustCompile(`\{it\}|\{other\}|"(?:[^"\\]|\\.)*"`)

// word gives an issue its final message and its key, once its elements have selectors.
func (i *Issue) word(selectors map[int]string, hideSecrets func(string) string) {
	slots := map[string]string{"{it}": selectors[i.subject.Ref], "{other}": selectors[i.other.Ref]}
	fill := func(template string) string {
		filled := slotOrQuotation.ReplaceAllStringFunc(template, func(found string) string {
			selector, isSlot := slots[found]
			switch {
			case !isSlot:
				return found
			case selector == "":
				return "an element that has since gone"
			}
			return selector
		})
		return scrub.Untrusted(hideSecrets(filled), maxMessageLength)
	}

	statement := i.Message
	i.Selector = scrub.Untrusted(slots["{it}"], maxMessageLength)
	i.Message = fill(statement + i.detail)
	if i.subject.inFrame() {
		i.Message += ", inside a frame"
	}

	// Where the element is only an example, so is its being in a frame.
	i.key = i.Kind + ": " + i.Message
	if i.detail != "" {
		i.key = i.Kind + ": " + fill(statement)
	}
}

// selectors names the elements of some issues, by their refs.
func (r *run) selectors(ctx context.Context, issues []Issue) (map[int]string, error) {
	refsByDocument := map[*browser.Document][]int{}
	for _, issue := range issues {
		for _, s := range []subject{issue.subject, issue.other} {
			if s.Ref != 0 {
				refsByDocument[s.document] = append(refsByDocument[s.document], s.Ref)
			}
		}
	}

	named := map[int]string{}
	for d, refs := range refsByDocument {
		selectors, err := jsSelectors(ctx, d, refs)
		if err := unlessFrameGone(d, err); err != nil {
			return nil, err
		}
		for i, selector := range selectors {
			named[refs[i]] = selector
		}
	}
	if r.top.Gone() {
		return nil, browser.ErrGone
	}
	return named, nil
}

// unlessFrameGone drops the error of a call that only tidies up or names things in a frame which is no more.
func unlessFrameGone(d *browser.Document, err error) error {
	if !d.IsTop() && d.Gone() {
		return nil
	}
	return err
}

func (r *run) locateIssues(ctx context.Context) {
	if !r.top.Traced() {
		return
	}
	hasTime := shareOfTime(ctx)
	for i := range r.report.Issues {
		issue := &r.report.Issues[i]
		if issue.subject.Ref == 0 || issue.Location != nil {
			continue
		}
		if !hasTime() {
			r.note("there was no time to find the source line of every issue")
			return
		}
		issue.Location = r.locate(ctx, issue.subject)
	}
}

// locate gives nil if it fails, since an issue stands without its line.
func (r *run) locate(ctx context.Context, s subject) *source.Location {
	found, err := r.Sources.Locate(ctx, s.element())
	if err != nil {
		r.note("the source line of an issue could not be looked for")
		return nil
	}
	return &found.Location
}

// nameOfResource leaves out the host of the page's own files, so that a message stays the same when the server moves.
func (r *run) nameOfResource(address string) string {
	if project.IsLocal(address) || match.SameOrigin(address, r.Tab().Location().URL) {
		address = withoutOrigin(address)
	}
	return scrub.Quote(scrub.URL(address))
}

func withoutOrigin(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme != "http" && scheme != "https" {
		return address
	}
	_, path, _ := strings.Cut(rest, "/")
	return "/" + path
}
