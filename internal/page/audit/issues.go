package audit

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source/project"
)

const maxIssues = 50

func causeOf(issue Issue) string { return cmp.Or(issue.cause, issue.Kind+issue.Message) }

// add reports an issue, or extends the widths of the one that has the same cause. It says whether the issue was wanted.
func (r *run) add(issue Issue, widths Range) bool {
	if !r.wants(issue.Kind) || issue.subject.ignores(issue.Kind) || issue.other.ignores(issue.Kind) {
		return false
	}
	issue.cause, issue.Widths = causeOf(issue), &widths
	if !r.widen(issue.cause, widths) {
		r.report.Issues = append(r.report.Issues, issue)
	}
	return true
}

func (r *run) widen(cause string, widths Range) bool {
	i := slices.IndexFunc(r.report.Issues, func(known Issue) bool { return known.cause == cause })
	if i >= 0 {
		known := r.report.Issues[i].Widths
		known.From, known.To = min(known.From, widths.From), max(known.To, widths.To)
	}
	return i >= 0
}

// note says, once, what was not looked at.
func (r *run) note(text string) {
	text = "(" + text + ")"
	if !slices.Contains(r.report.Notes, text) {
		r.report.Notes = append(r.report.Notes, text)
	}
}

// A quotation is matched too, so that a slot's look-alike in the page's own text is passed over.
var slotOrQuotation = regexp.MustCompile(`\{it\}|\{other\}|"(?:[^"\\]|\\.)*"`)

// finish puts the worst issues first, and names their elements and source lines.
func (r *run) finish(ctx context.Context, severalWidths bool) error {
	r.keepToOverlay()
	if r.unanswered {
		r.note("some requests were still unanswered")
	}
	issues := r.report.Issues
	slices.SortStableFunc(issues, func(a, b Issue) int {
		return slices.Index(severities, b.Severity) - slices.Index(severities, a.Severity)
	})
	// Only a request that knows some issues needs the messages of those that will not be listed.
	if r.Known == nil {
		issues = issues[:min(len(issues), maxIssues)]
	}
	selectors, err := r.selectors(ctx, issues)
	if err != nil {
		return err
	}
	clean := func(text string) string { return scrub.Untrusted(r.Observer.Hide(text), 1000) }
	for i := range issues {
		issue := &issues[i]
		slots := map[string]string{"{it}": selectors[issue.subject.Ref], "{other}": selectors[issue.other.Ref]}
		issue.Selector = clean(slots["{it}"])
		issue.Message = clean(slotOrQuotation.ReplaceAllStringFunc(issue.Message, func(found string) string {
			if found[0] == '"' {
				return found
			}
			return cmp.Or(slots[found], "an element that has since gone")
		}))
		if issue.subject.inFrame() {
			issue.Message += ", inside a frame"
		}
		if !severalWidths {
			issue.Widths = nil
		}
	}
	r.passOverKnown()
	if all := r.report.Issues; len(all) > maxIssues {
		r.report.Issues, r.unlisted = slices.Clip(all[:maxIssues]), all[maxIssues:]
		r.note("only the worst 50 issues are listed")
	}
	hasTime := shareOfTime(ctx)
	for i, issue := range r.report.Issues {
		if issue.subject.Ref == 0 || issue.Location != nil || !r.top.Traced() {
			continue
		} else if !hasTime() {
			r.note("there was no time to find the source line of every issue")
			break
		}
		r.report.Issues[i].Location = r.locate(ctx, issue.subject)
	}
	return nil
}

// selectors names the elements of some issues, by their refs.
func (r *run) selectors(ctx context.Context, issues []Issue) (map[int]string, error) {
	refs := map[*browser.Document][]int{}
	for _, issue := range issues {
		for _, s := range []subject{issue.subject, issue.other} {
			if s.Ref != 0 {
				refs[s.document] = append(refs[s.document], s.Ref)
			}
		}
	}
	named := map[int]string{}
	for d, refs := range refs {
		if err := d.Call(ctx, &named, "audit.selectors", refs); err != nil && (d.IsTop() || !d.Gone()) {
			return nil, err
		}
	}
	if r.top.Gone() {
		return nil, browser.ErrGone
	}
	return named, nil
}

// nameOfResource leaves out the host of the page's own files, so that a message stays the same when the server moves.
func (r *run) nameOfResource(address string) string {
	if project.IsLocal(address) || project.Origin(address) == project.Origin(r.Tab().Location().URL) {
		address = pathOnly(address)
	}
	return scrub.Quote(scrub.URL(address))
}

func pathOnly(address string) string {
	if rest, ok := strings.CutPrefix(address, "http"); ok {
		_, path, _ := strings.Cut(strings.TrimLeft(rest, "s:/"), "/")
		return "/" + path
	}
	return address
}
