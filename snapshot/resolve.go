package snapshot

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

// Element is one element of a page, with the ref that stands for it.
type Element struct {
	Ref  int    `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Selector is set for a ref whose role and name would not find it again.
	Selector string `json:"selector"`
	// Within, when set, is a target in which they would.
	Within string `json:"within"`
	// Hidden is true for a ref whose element is not shown now.
	Hidden bool `json:"hidden"`
	// Context is the text around it, given when there are several matches.
	Context  string            `json:"context"`
	Document *browser.Document `json:"-"`
	// HealedFrom is the ref that was asked for, when that one's element had been re-rendered.
	HealedFrom int `json:"-"`
	// Partial is true when the target gave only a part of its name or text.
	Partial bool `json:"-"`
}

// Label is the element's role and name, as a target would give them.
func (e Element) Label() string {
	role := e.Role
	if !bareWord.MatchString(role) { // a tag stands in for a missing role, and the page chooses those
		role = "<" + scrub.Tag(role) + ">"
	}
	if e.Name == "" {
		return role
	}
	return role + " " + scrub.Quote(e.Name)
}

// String is the label with the ref.
func (e Element) String() string { return fmt.Sprintf("%s [ref=e%d]", e.Label(), e.Ref) }

// Matches is what a target finds.
type Matches struct {
	// Elements are the first few of Total.
	Elements []Element
	Total    int
	// Hidden is true when a selector matches only elements that are not shown.
	Hidden bool
	// Near are names that are like the wanted one, when nothing matches.
	Near []string
	rank int
	// skipped counts the matches when there are too few for the target's Nth.
	skipped int
}

// Hint says what comes near a target that nothing matches. It begins with a semicolon, or is empty.
func (m Matches) Hint() string {
	if m.skipped > 0 {
		return fmt.Sprintf("; it has %d matches, and nth counts from 0", m.skipped)
	} else if len(m.Near) == 0 {
		return ""
	}
	var quoted []string
	for _, name := range m.Near {
		quoted = append(quoted, scrub.Quote(name))
	}
	return "; the nearest: " + strings.Join(quoted, ", ")
}

// nth keeps one match.
func (m Matches) nth(n int) Matches {
	if n < 0 {
		n += m.Total
	}
	if n < 0 || n >= len(m.Elements) {
		return Matches{Near: m.Near, skipped: m.Total}
	}
	m.Elements, m.Total = m.Elements[n:n+1], 1
	return m
}

const partRank, hiddenRank = 1, 2

// maxNth is how many matches of one document nth can choose among.
const maxNth = 10_000

func errStale(ref int) error {
	return fault.New(
		fault.StaleRef,
		"e%d is not on the current page; take a snapshot and use a ref from it",
		max(ref, 0),
	)
}

// Resolve finds the one element that a target means.
func (o *Observer) Resolve(ctx context.Context, tab *browser.Tab, target Target) (Element, error) {
	found, err := o.Match(ctx, tab, target)
	switch {
	case err != nil:
		return Element{}, err
	case found.Total == 0 && found.skipped == 0 && plainWords.MatchString(target.selector):
		return Element{}, fault.New(
			fault.NotFound,
			"nothing on the page matches %s as a CSS selector; to look for those words, write text=%s",
			target,
			scrub.Line(target.selector, 200),
		)
	case found.Total == 0:
		return Element{}, fault.New(
			fault.NotFound,
			"nothing on the page matches %s%s; take a snapshot to see what is there",
			target,
			found.Hint(),
		)
	case found.Total == 1 || found.Hidden:
		return found.Elements[0], nil
	}
	var list strings.Builder
	for _, e := range found.Elements {
		list.WriteString("\n  " + e.String())
		if e.Context != "" {
			list.WriteString(" in " + scrub.Quote(e.Context))
		}
	}
	return Element{}, fault.New(
		fault.Ambiguous,
		"%s matches %d elements; use one of these refs, or narrow it with within or nth:%s",
		target,
		found.Total,
		list.String(),
	)
}

// Match finds the best matches of a target in all of the tab's frames. A whole name beats a part of one.
func (o *Observer) Match(ctx context.Context, tab *browser.Tab, target Target) (Matches, error) {
	if target.IsRef() {
		element, err := o.follow(ctx, tab, target.ref)
		return Matches{Elements: []Element{element}, Total: 1}, err
	}
	if n := target.Nth; n != nil {
		target.Nth, target.Listed = nil, maxNth
		if *n >= 0 {
			target.Listed = min(*n, maxNth) + 1
		}
		found, err := o.Match(ctx, tab, target)
		return found.nth(*n), err
	}
	return OnTop(ctx, tab, func(d *browser.Document) (Matches, error) {
		if target.Within == nil {
			return o.search(ctx, d, 0, target)
		}
		scope, err := o.Resolve(ctx, tab, *target.Within)
		if err != nil {
			return Matches{}, err
		}
		return o.search(ctx, scope.Document, scope.Ref, target)
	})
}

// Visible is Match for a caller that asks whether something is shown. What is hidden or gone is then no match, and no error.
func (o *Observer) Visible(ctx context.Context, tab *browser.Tab, target Target) (Matches, error) {
	found, err := o.Match(ctx, tab, target)
	// A ref that was never handed out is a mistake, not an element that has gone.
	gone := fault.Is(err, fault.StaleRef) && target.ref >= 0 && target.ref <= o.last ||
		fault.Is(err, fault.NotFound) && tab.Err() == nil
	if gone || err == nil && (found.Hidden || found.Total == 1 && found.Elements[0].Hidden) {
		return Matches{}, nil
	}
	return found, err
}

func (o *Observer) follow(ctx context.Context, tab *browser.Tab, ref int) (Element, error) {
	if _, err := tab.Document(ctx); err != nil {
		return Element{}, err
	}
	d := o.documentOf(ref)
	if d == nil {
		return Element{}, errStale(ref)
	}
	if d.Tab() != tab {
		return Element{}, fault.New(
			fault.StaleRef,
			"e%d is in tab %d, not the current one; select that tab first",
			ref,
			d.Tab().Number(),
		)
	}
	var reply struct {
		Receipt
		Match  Element `json:"match"`
		Healed bool    `json:"healed"`
	}
	if err := o.Call(ctx, d, &reply, "target.resolve", Args{"ref": ref}); errors.Is(err, browser.ErrGone) {
		return Element{}, errStale(ref)
	} else if err != nil {
		return Element{}, err
	}
	element := o.Adopt(d, reply.Match)
	switch {
	case element.Ref == 0 && element.Role == "":
		return element, errStale(ref)
	case element.Ref == 0:
		return element, fault.New(
			fault.StaleRef,
			"e%d (%s) is gone, or its row now shows another record, and nothing in the same place replaces it; take a snapshot and use a ref from it",
			ref,
			element.Label(),
		)
	case reply.Healed:
		element.HealedFrom = ref
	}
	return element, nil
}

// Adopt completes an element that an in-page function has described.
func (o *Observer) Adopt(d *browser.Document, e Element) Element {
	e.Document, e.Name, e.Context = d, o.Hide(e.Name), o.Hide(e.Context)
	return e
}

func (o *Observer) search(ctx context.Context, d *browser.Document, scope int, target Target) (Matches, error) {
	var reply struct {
		Receipt
		Invalid bool      `json:"invalid"`
		Rank    int       `json:"rank"`
		Total   int       `json:"total"`
		Matches []Element `json:"matches"`
		Frames  []string  `json:"frames"`
		Near    []string  `json:"near"`
	}
	args := Args{
		"scope":    scope,
		"role":     target.role,
		"text":     target.text,
		"selector": target.selector,
		"most":     target.Listed,
		"exact":    target.Exact,
		"hidden":   target.Hidden,
	}
	if target.name != nil {
		args["name"] = *target.name
	}
	if err := o.Call(ctx, d, &reply, "target.find", args); err != nil {
		return Matches{}, err
	}
	if reply.Invalid {
		return Matches{}, errSelector(target)
	}
	best := Matches{Total: reply.Total, rank: reply.Rank}
	for _, element := range reply.Matches {
		element.Partial = reply.Rank == partRank
		best.Elements = append(best.Elements, o.Adopt(d, element))
	}
	for _, name := range reply.Near {
		best.Near = append(best.Near, o.Hide(name))
	}
	for _, id := range reply.Frames {
		inFrame(ctx, d, id, func(ctx context.Context, child *browser.Document) error {
			inner, err := o.search(ctx, child, 0, target)
			if inner.Total > 0 && (best.Total == 0 || inner.rank < best.rank) {
				best = inner
			} else if inner.rank == best.rank {
				best.Elements, best.Total = append(best.Elements, inner.Elements...), best.Total+inner.Total
			}
			return err
		})
	}
	best.Hidden = best.Total > 0 && best.rank == hiddenRank
	return best, nil
}

func errSelector(target Target) error {
	return fault.New(
		fault.Invalid,
		`%s is not a target; give a ref (e3), a role and name (button "Save"), text=Save or a CSS selector`,
		scrub.Quote(target.written),
	)
}

// CheckSelectors has the browser parse the targets that are selectors, given step by step. Its error names the step of the first that is none.
func CheckSelectors(ctx context.Context, tab *browser.Tab, steps [][]Target) error {
	var selectors []string
	var mistakes []error
	for i, targets := range steps {
		for _, target := range targets {
			if target.selector != "" && target.role == "" {
				selectors, mistakes = append(
					selectors,
					target.selector,
				), append(
					mistakes,
					fault.From(errSelector(target)).AtStep(i),
				)
			}
		}
	}
	first, documents := -1, tab.Documents()
	if len(selectors) == 0 || len(documents) == 0 ||
		documents[0].Call(ctx, &first, "target.firstInvalid", selectors) != nil ||
		first < 0 {
		return nil //nolint:nilerr // a page that cannot answer now is for the steps themselves to report
	}
	return mistakes[first]
}
