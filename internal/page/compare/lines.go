package compare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/page/css"
	"sightline/internal/page/source/cssfile"
	"sightline/snapshot"
)

const (
	// maxAsked is how many of an edited rule's elements are asked whether it wins on them.
	maxAsked       = 6
	maxValueLength = 120
)

type refRequest struct {
	Index int `json:"index"`
	// Inner is a selector that may choose a part of a drawing.
	Inner string `json:"inner"`
}

type refAnswer struct {
	// Ref is 0 for an element that has left the page.
	Ref int  `json:"ref"`
	RTL bool `json:"rtl"`
}

var jsRefAt = snapshot.Func1[refRequest, refAnswer]("render.refAt")

// liveElement is a node as it is in the page now.
type liveElement struct {
	snapshot.Element
	RTL     bool
	cascade browser.Cascade
}

func (e *liveElement) ownRules() []browser.Rule {
	if len(e.cascade.Levels) == 0 {
		return nil
	}
	return e.cascade.Levels[0]
}

// find gives a node's element, or nil if that has left the page.
func (c *comparison) find(ctx context.Context, i int, inner string) (*liveElement, error) {
	at := c.after.Nodes[i].live
	if at.document.Gone() {
		return nil, nil
	}
	answer, err := jsRefAt(ctx, c.finder.Observer, at.document, refRequest{Index: at.index, Inner: inner})
	if err != nil || answer.Ref == 0 {
		return nil, err
	}
	return &liveElement{Element: snapshot.Element{Ref: answer.Ref, Document: at.document}, RTL: answer.RTL}, nil
}

// lookUp is find, with the element's rules.
func (c *comparison) lookUp(ctx context.Context, i int, inner string) (*liveElement, error) {
	live, err := c.find(ctx, i, inner)
	if live == nil {
		return nil, err
	}
	live.cascade, err = c.finder.Cascade(ctx, live.Element)
	if fault.Is(err, fault.StaleRef) {
		return nil, nil
	}
	return live, err
}

// describe gives a cause its line, and makes its text fit to show. It is false for an edit that loses on its elements.
func (c *comparison) describe(ctx context.Context, found *cause) (wins bool, err error) {
	defer found.tidy()
	if found.edit != nil {
		return c.placeEdit(ctx, found)
	}

	element := found.elements[0]
	switch {
	case found.Kind == kindRemoved:
		found.From = c.before.textOf(found.removed[0])
	case found.Kind == kindAdded:
		found.To = c.after.textOf(element)
	case len(found.origins) > 0:
		element = found.origins[0]
	}

	if found.Kind == kindStyle {
		if err := c.placeAtRule(ctx, found, element); err != nil || found.File != "" {
			return true, err
		}
	}
	return true, c.placeAtTag(ctx, found, element)
}

func (found *cause) tidy() {
	clean := scrub.Names
	switch found.Kind {
	case kindText:
		found.From, found.To = aroundDifference(found.From, found.To)
		clean = scrub.Untrusted
	case kindAdded, kindRemoved:
		clean = scrub.Untrusted
	}
	found.Selector = scrub.Names(found.Selector, maxValueLength)
	found.Property = scrub.Names(found.Property, 80)
	found.From = clean(found.From, maxValueLength)
	found.To = clean(found.To, maxValueLength)
}

// aroundDifference drops the start that two long texts share, but for a few words.
func aroundDifference(a, b string) (string, string) {
	const long, lead = 100, 30
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	from := strings.LastIndexByte(a[:max(shared-lead, 0)], ' ')
	if from <= 0 || max(len(a), len(b)) <= long {
		return a, b
	}
	return "…" + a[from:], "…" + b[from:]
}

// placeAtRule places a changed value at the declaration that now gives it.
func (c *comparison) placeAtRule(ctx context.Context, found *cause, i int) error {
	live, err := c.lookUp(ctx, i, "")
	if live == nil || err != nil {
		return err
	}
	contest := css.Contest(live.ownRules(), found.longhands[0], live.RTL)
	if len(contest) == 0 || contest[0].Rule.ByBrowser {
		return nil
	}
	winner := contest[0]
	// With a class taken away, what wins now is some general rule, and the edit was at the tag.
	if was, is := c.nodes(i); was.Class == is.Class || mayBeNewTo(was, winner.Rule) {
		found.Place = c.finder.Place(ctx, live.Element, winner)
	}
	return nil
}

// mayBeNewTo reports a style attribute, or a rule for a class that an element did not have.
func mayBeNewTo(was *node, r browser.Rule) bool {
	selector := strings.ReplaceAll(r.Selector, `\`, "")
	if selector == "" {
		return true
	}
	for class := range strings.FieldsSeq(was.Class) {
		if strings.HasSuffix(selector, "."+class) {
			return false
		}
	}
	return strings.Contains(selector, ".")
}

// placeAtTag places a cause at its element's tag or, for words, where those are written.
func (c *comparison) placeAtTag(ctx context.Context, found *cause, i int) error {
	live, err := c.find(ctx, i, "")
	if live == nil {
		return err
	}
	subject, err := c.finder.Sources.Locate(ctx, live.Element)
	if err != nil {
		c.finder.Incomplete.Add("the line of an element could not be looked up: %v", err)
		return context.Cause(ctx)
	}

	site := subject.Location.Lead()
	switch found.Kind {
	case kindText:
		// The source may wrap a long text.
		start := strings.TrimSuffix(scrub.Clip(found.To, 30), "…")
		site = subject.WordSite(found.To, start)
	case kindAttribute:
		site = subject.WordSite(found.To)
	}
	c.finder.Incomplete.Merge(subject.Incomplete())
	if site.File != "" {
		found.Place = css.PlaceOf(site)
	}
	return nil
}

// placeEdit asks the elements of an edited declaration in turn, until it finds one on which that wins.
func (c *comparison) placeEdit(ctx context.Context, found *cause) (wins bool, err error) {
	matched := found.elements
	if len(found.origins) > 0 {
		matched = found.origins
	}

	wins = true
	for _, i := range matched[:min(len(matched), maxAsked)] {
		live, err := c.lookUp(ctx, i, found.edit.matched.Plain)
		if err != nil {
			return false, err
		}
		if live == nil {
			continue
		}
		wins = c.placeEditOn(ctx, found, live)
		if wins {
			break
		}
	}

	// A declaration that came or went has only one written value.
	if len(found.edit.matched.Pseudos) == 0 {
		was, is := c.styles(found.elements[0])
		name := css.Physical(found.edit.Longhands[0], false)
		found.From = cmp.Or(found.From, was[name])
		found.To = cmp.Or(found.To, is[name])
	}
	mayWinElsewhere := len(matched) > maxAsked || found.hiddenByState
	return wins || mayWinElsewhere, nil
}

func (c *comparison) placeEditOn(ctx context.Context, found *cause, live *liveElement) (wins bool) {
	declared, wins := found.declarationOn(live)
	if wins || found.File == "" {
		found.Place = c.finder.Place(ctx, live.Element, declared)
		found.Selector = cssfile.Normalize(declared.Rule.Selector)
		found.nameAsWritten(declared.Name)
	}

	// A tool such as Tailwind copies the value of a theme's variable into its rules.
	isAuthorsVariable := css.IsVariable(declared.Name) && !strings.HasPrefix(declared.Name, "--tw-")
	if found.To == "" || isAuthorsVariable {
		return wins
	}
	if name, place := c.finder.Token(ctx, live.Element, declared, found.From); name != "" {
		found.Place = place
		found.Property = name
		found.Selector = ":root"
	}
	return wins
}

// nameAsWritten tells an edit by the property that its file has, which may be a shorthand.
func (found *cause) nameAsWritten(name string) {
	value, known := found.edit.Values[name]
	losesOldValue := value.Was == "" && found.From != ""
	if !known || value.Was == value.Is || losesOldValue || found.To == "" {
		return
	}
	found.Property = name
	found.From = value.Was
	found.To = value.Is
}

// declarationOn finds an edited declaration among the rules of an element, and says whether it wins there.
func (found *cause) declarationOn(live *liveElement) (css.Declared, bool) {
	var lists [][]browser.Rule
	for _, pseudo := range slices.Backward(found.edit.matched.Pseudos) {
		lists = append(lists, live.cascade.Pseudo[pseudo])
	}
	lists = append(lists, live.ownRules())

	if found.To == "" {
		return found.removedFrom(slices.Concat(lists...)), true
	}

	var loser, likely *css.Declared
	for _, rules := range lists {
		for _, longhand := range found.edit.Longhands {
			contest := css.Contest(rules, longhand, live.RTL)
			at := slices.IndexFunc(contest, func(d css.Declared) bool { return found.edit.isRule(d.Rule) })
			switch {
			case at == 0:
				return contest[0], true
			case at > 0:
				loser = &contest[at]
			case likely == nil && len(lists) == 1 && len(contest) > 0 && !contest[0].Rule.ByBrowser:
				likely = &contest[0] // the browser may spell a selector otherwise than its file does
			}
		}
	}
	if loser != nil {
		return *loser, false
	}
	if likely != nil {
		return *likely, true
	}
	return found.unlistedDeclaration(), true
}

// removedFrom gives a declaration that was taken out the place of its rule.
func (found *cause) removedFrom(rules []browser.Rule) css.Declared {
	at := slices.IndexFunc(rules, found.edit.isRule)
	if at < 0 {
		return found.unlistedDeclaration()
	}
	return css.Declared{
		Rule:        rules[at],
		Declaration: browser.Declaration{Line: rules[at].Line, Column: rules[at].Column},
	}
}

// unlistedDeclaration is for the pseudo-elements whose rules the browser does not list. The project's files are searched for it.
func (found *cause) unlistedDeclaration() css.Declared {
	selector, _, _ := strings.Cut(found.edit.rule.Selector, ", ")
	declaration := browser.Declaration{Name: found.Property, Value: found.To}
	return css.Declared{
		Rule:        browser.Rule{Selector: selector, Declarations: []browser.Declaration{declaration}},
		Declaration: declaration,
	}
}

var withoutSpacesAndStars = strings.NewReplacer(" ", "", "*", "")

// isRule reports whether one of an element's rules is the edited one.
func (e *edit) isRule(r browser.Rule) bool {
	spell := func(selector string) string {
		return withoutSpacesAndStars.Replace(strings.ToLower(cssfile.Normalize(selector)))
	}
	edited := spell(e.rule.Selector)
	return !r.ByBrowser && (spell(r.Selectors) == edited || spell(r.Selector) == edited)
}
