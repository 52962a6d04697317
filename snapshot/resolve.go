package snapshot

import (
	"context"
	"errors"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
)

// maxNth is how many matches of one document nth can choose among.
const maxNth = 10_000

var (
	jsResolve      = Func1[int, resolvedRef]("target.resolve")
	jsFind         = Func1[searchRequest, searchReply]("target.find")
	jsFirstInvalid = inpage.Func1[[]string, int]("target.firstInvalid")
)

// resolvedRef has a match without a ref if the element is gone. That says what the element was, if it is known.
type resolvedRef struct {
	Match  match `json:"match"`
	Healed bool  `json:"healed"`
}

type searchRequest struct {
	Scope    int     `json:"scope"`
	Role     string  `json:"role"`
	Name     *string `json:"name,omitzero"`
	Text     string  `json:"text"`
	Selector string  `json:"selector"`
	Most     int     `json:"most"`
	Exact    bool    `json:"exact"`
	Hidden   bool    `json:"hidden"`
}

type searchReply struct {
	Invalid bool     `json:"invalid"`
	Rank    rank     `json:"rank"`
	Total   int      `json:"total"`
	Matches []match  `json:"matches"`
	Frames  []frame  `json:"frames"`
	Near    []string `json:"near"`
	TooDeep bool     `json:"tooDeep"`
}

// Resolve finds the one element that a target means.
func (o *Observer) Resolve(ctx context.Context, tab *browser.Tab, target Target) (Element, error) {
	found, err := o.Match(ctx, tab, target)
	if err != nil {
		return Element{}, err
	}
	if found.Total == 0 {
		return Element{}, errNotFound(target, found)
	}
	// A selector often matches a hidden copy too. Several controls that show on hover are as many rows.
	if found.Total == 1 || found.rank == hiddenRank {
		return found.Elements[0], nil
	}
	const ambiguous = "%s matches %d elements; use one of these refs, or narrow it with within or nth:%s"
	return Element{}, fault.New(fault.Ambiguous, ambiguous, target, found.Total, found.list())
}

// Match finds the best matches of a target in all of the tab's frames. A whole name beats a part of one.
// If there is none, and a frame could not be searched, the error is an ErrIncomplete.
func (o *Observer) Match(ctx context.Context, tab *browser.Tab, target Target) (Matches, error) {
	if target.IsRef() {
		element, err := o.follow(ctx, tab, target.ref)
		return Matches{Elements: []Element{element}, Total: 1}, err
	}

	found, err := o.searchTab(ctx, tab, target)
	if err != nil {
		return Matches{}, err
	}
	if target.Nth != nil {
		found = found.nth(*target.Nth)
	}
	if (found.Total == 0 || found.Hidden) && len(found.Incomplete) > 0 {
		return Matches{}, errIncomplete("whether the page shows "+target.String(), found.Incomplete)
	}
	return found, nil
}

// Visible is Match for a caller that asks whether something is shown.
// What is hidden or gone is then no match, and no error.
func (o *Observer) Visible(ctx context.Context, tab *browser.Tab, target Target) (Matches, error) {
	found, err := o.Match(ctx, tab, target)
	// A ref that was never handed out is a mistake, not an element that has gone.
	refIsGone := fault.Is(err, fault.StaleRef) && target.ref >= 0 && target.ref <= o.last
	scopeIsGone := fault.Is(err, fault.NotFound) && tab.Err() == nil
	if refIsGone || scopeIsGone {
		return Matches{}, nil
	}
	if err != nil {
		return found, err
	}
	if found.Hidden || found.Total == 1 && found.Elements[0].Hidden {
		return Matches{}, nil
	}
	return found, nil
}

// follow finds the element that a ref means now.
func (o *Observer) follow(ctx context.Context, tab *browser.Tab, ref int) (Element, error) {
	if _, err := tab.Document(ctx); err != nil {
		return Element{}, err
	}
	d := o.documentOf(ref)
	if d == nil {
		return Element{}, errStale(ref)
	}
	if d.Tab() != tab {
		const otherTab = "e%d is in tab %d, not the current one; select that tab first"
		return Element{}, fault.New(fault.StaleRef, otherTab, ref, d.Tab().Number())
	}

	reply, err := jsResolve(ctx, o, d, ref)
	if errors.Is(err, browser.ErrGone) {
		return Element{}, errStale(ref)
	}
	if err != nil {
		return Element{}, err
	}

	element := o.adoptMatch(d, reply.Match)
	if element.Ref == 0 {
		return element, errReplaced(ref, element)
	}
	if reply.Healed {
		element.HealedFrom = ref
	}
	return element, nil
}

func (o *Observer) searchTab(ctx context.Context, tab *browser.Tab, target Target) (Matches, error) {
	return OnTop(ctx, tab, func(top *browser.Document) (Matches, error) {
		if target.Within == nil {
			return o.search(ctx, top, 0, target)
		}
		scope, err := o.Resolve(ctx, tab, *target.Within)
		if err != nil {
			return Matches{}, err
		}
		return o.search(ctx, scope.Document, scope.Ref, target)
	})
}

// search looks in a document, or in the element of one ref, and in the frames that it shows.
func (o *Observer) search(ctx context.Context, d *browser.Document, scope int, target Target) (Matches, error) {
	reply, err := jsFind(ctx, o, d, searchRequest{
		Scope:    scope,
		Role:     target.role,
		Name:     target.name,
		Text:     target.text,
		Selector: target.selector,
		Most:     target.matchesToList(),
		Exact:    target.Exact,
		Hidden:   target.Hidden,
	})
	if err != nil {
		return Matches{}, err
	}
	if reply.Invalid {
		return Matches{}, errSelector(target)
	}

	best := Matches{Total: reply.Total, Near: reply.Near, rank: reply.Rank}
	best.Hidden = reply.Total > 0 && reply.Rank >= hoverRank
	for _, m := range reply.Matches {
		element := o.adoptMatch(d, m)
		element.Partial = reply.Rank == partRank
		best.Elements = append(best.Elements, element)
	}
	if reply.TooDeep {
		best.Incomplete.Add(tooDeep)
	}

	searchFrame := func(ctx context.Context, child *browser.Document) (Matches, error) {
		return o.search(ctx, child, 0, target)
	}
	for _, f := range reply.Frames {
		if inner, ok := inFrame(ctx, d, f, &best.Incomplete, searchFrame); ok {
			best.merge(inner)
		}
	}
	return best, nil
}

// CheckSelectors has the browser parse the targets that are selectors, given step by step.
// Its error names the step of the first that is none.
func CheckSelectors(ctx context.Context, tab *browser.Tab, steps [][]Target) error {
	var selectors []string
	var mistakes []error
	for i, targets := range steps {
		for _, target := range targets {
			if target.selector == "" || target.role != "" {
				continue
			}
			selectors = append(selectors, target.selector)
			mistakes = append(mistakes, errSelector(target).AtStep(i))
		}
	}
	documents := tab.Documents()
	if len(selectors) == 0 || len(documents) == 0 {
		return nil
	}

	first, err := jsFirstInvalid(ctx, documents[0], selectors)
	if err != nil || first < 0 {
		return nil //nolint:nilerr // a page that cannot answer now is for the steps themselves to report
	}
	return mistakes[first]
}

func errStale(ref int) error {
	const message = "e%d is not on the current page; take a snapshot and use a ref from it"
	return fault.New(fault.StaleRef, message, max(ref, 0))
}

func errReplaced(ref int, was Element) error {
	if was.Role == "" {
		return errStale(ref)
	}
	const message = "e%d (%s) is gone, or its row now shows another record, " +
		"and nothing in the same place replaces it; take a snapshot and use a ref from it"
	return fault.New(fault.StaleRef, message, ref, was.Label())
}

func errNotFound(target Target, found Matches) error {
	if found.skipped == 0 && plainWords.MatchString(target.selector) {
		const message = "nothing on the page matches %s as a CSS selector; to look for those words, write text=%s"
		return fault.New(fault.NotFound, message, target, scrub.Line(target.selector, 200))
	}
	const message = "nothing on the page matches %s%s; take a snapshot to see what is there"
	return fault.New(fault.NotFound, message, target, found.Hint())
}

func errSelector(target Target) *fault.Error {
	return fault.New(fault.Invalid, "%s is not a target; give %s", scrub.Quote(target.written), targetForms)
}
