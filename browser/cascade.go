package browser

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"

	"sightline/internal/chromium/devtools"
)

// Cascade holds the rules that match an element, each list from the weakest to the strongest, leaving !important aside.
type Cascade struct {
	// Levels has the element's own rules, and then those of each ancestor.
	Levels [][]Rule
	// Pseudo has those of its pseudo-elements, by names such as "before".
	Pseudo map[string][]Rule
}

// These are the protocol's types, cut down to what is read. Its own cannot tell an absent parsedOk from a false one.
type (
	styleProperty struct {
		Name      string           `json:"name"`
		Value     string           `json:"value"`
		Important bool             `json:"important"`
		ParsedOK  *bool            `json:"parsedOk"`
		Disabled  bool             `json:"disabled"`
		Range     *css.SourceRange `json:"range"`
		Longhands []styleProperty  `json:"longhandProperties"`
	}
	style struct {
		Properties []styleProperty  `json:"cssProperties"`
		Range      *css.SourceRange `json:"range"`
	}
	ruleMatch struct {
		Rule struct {
			css.Rule
			Style style `json:"style"`
		} `json:"rule"`
		Matching []int `json:"matchingSelectors"`
	}
	ownStyles struct {
		Inline     style       `json:"inlineStyle"`
		Attributes style       `json:"attributesStyle"`
		Matched    []ruleMatch `json:"matchedCSSRules"`
	}
	allStyles struct {
		ownStyles
		Inherited []ownStyles `json:"inherited"`
		Pseudo    []struct {
			Type    string      `json:"pseudoType"`
			Matches []ruleMatch `json:"matches"`
		} `json:"pseudoElements"`
	}
)

// matchedStyles decodes as much of the reply as T has. Every ancestor's rules are most of it.
func matchedStyles[T any](ctx context.Context, e Element) (T, error) {
	var none T
	d := e.document
	if err := d.part.inspector.Start(ctx); err != nil {
		return none, d.explain(err)
	}
	id, err := e.nodeID(ctx)
	if err != nil {
		return none, err
	}
	if err := devtools.Do(ctx, d.session, css.Enable, cdp.Empty{}); err != nil {
		return none, d.explain(err)
	}

	command := cdp.Command[css.GetMatchedStylesForNodeParams, T]{Method: css.GetMatchedStylesForNode.Method}
	got, err := devtools.Call(ctx, d.session, command, css.GetMatchedStylesForNodeParams{NodeID: id})
	return got, d.explain(err)
}

// rulesOf lists one element's rules, from the weakest to the strongest.
func (d *Document) rulesOf(own ownStyles) []Rule {
	var rules []Rule
	for _, match := range own.Matched {
		rule := ruleOf(match)
		rule.Sheet = Sheet{document: d, header: d.part.inspector.Sheet(match.Rule.StyleSheetID)}
		rules = append(rules, rule)
	}

	// An attribute such as width beats the browser's rules, and loses to the author's.
	if byAttributes := declarations(own.Attributes); len(byAttributes) > 0 {
		firstOfAuthor := slices.IndexFunc(rules, func(rule Rule) bool { return !rule.ByBrowser })
		if firstOfAuthor < 0 {
			firstOfAuthor = len(rules)
		}
		rules = slices.Insert(rules, firstOfAuthor, Rule{Declarations: byAttributes, ByBrowser: true})
	}
	if inline := declarations(own.Inline); len(inline) > 0 {
		rules = append(rules, Rule{Declarations: inline})
	}
	return rules
}

// Rules lists the author's rules that match the element, from the weakest to the strongest, leaving !important aside.
func (e Element) Rules(ctx context.Context) ([]Rule, error) {
	got, err := matchedStyles[ownStyles](ctx, e)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(e.document.rulesOf(got), func(rule Rule) bool { return rule.ByBrowser }), nil
}

// Cascade asks the browser for all that may give the element a value.
func (e Element) Cascade(ctx context.Context) (Cascade, error) {
	got, err := matchedStyles[allStyles](ctx, e)
	if err != nil {
		return Cascade{}, err
	}
	d := e.document
	cascade := Cascade{Levels: [][]Rule{d.rulesOf(got.ownStyles)}, Pseudo: map[string][]Rule{}}
	for _, outer := range got.Inherited {
		cascade.Levels = append(cascade.Levels, d.rulesOf(outer))
	}
	for _, pseudo := range got.Pseudo {
		cascade.Pseudo[pseudo.Type] = d.rulesOf(ownStyles{Matched: pseudo.Matches})
	}
	return cascade, nil
}

// ruleOf takes every part of a match as possibly absent.
func ruleOf(match ruleMatch) Rule {
	given := match.Rule
	rule := Rule{
		Selector:     "&", // declarations that are nested in an at-rule have none
		Declarations: declarations(given.Style),
		ByBrowser:    given.Origin != "regular",
		Layer:        layerOf(given.Rule),
		Conditions:   conditionsOf(given.Rule),
	}

	place := given.Style.Range
	if len(given.Style.Properties) > 0 {
		place = cmp.Or(given.Style.Properties[0].Range, place)
	}
	if selector := match.selector(); selector != nil {
		rule.Selectors = given.SelectorList.Text
		rule.Selector = selector.Text
		place = selector.Range
	}
	rule.Line, rule.Column = startOf(place)

	for _, outer := range given.NestingSelectors {
		rule.Selector = nestIn(outer, rule.Selector)
	}
	return rule
}

// selector is the first of the rule's selectors that matches, or nil.
func (m ruleMatch) selector() *css.Value {
	list := m.Rule.SelectorList
	if list == nil || len(m.Matching) == 0 {
		return nil
	}
	if index := m.Matching[0]; index >= 0 && index < len(list.Selectors) {
		return list.Selectors[index]
	}
	return nil
}

func startOf(place *css.SourceRange) (line, column int) {
	if place == nil {
		return 0, 0
	}
	return int(place.StartLine), int(place.StartColumn)
}

func layerOf(rule css.Rule) string {
	var names []string
	for _, layer := range rule.Layers {
		names = append(names, cmp.Or(layer.Text, "(unnamed)"))
	}
	return strings.Join(names, ".")
}

func conditionsOf(rule css.Rule) []string {
	var conditions []string
	for _, media := range rule.Media {
		conditions = append(conditions, "@media "+media.Text)
	}
	for _, query := range rule.ContainerQueries {
		conditions = append(conditions, "@container "+query.ConditionText)
	}
	for _, supports := range rule.Supports {
		conditions = append(conditions, "@supports "+supports.Text)
	}
	return conditions
}

// nestIn writes out a nested selector.
func nestIn(outer, inner string) string {
	const longest = 2000 // each level can multiply the length
	switch {
	case inner == "&":
		return outer
	case len(outer)*strings.Count(inner, "&") > longest:
		return inner
	case strings.Contains(strings.ReplaceAll(outer, `\,`, ""), ","):
		outer = ":is(" + outer + ")"
	}
	if !nestingMark.MatchString(inner) {
		return outer + " " + inner
	}
	return nestingMark.ReplaceAllStringFunc(
		inner,
		func(found string) string { return strings.TrimSuffix(found, "&") + outer },
	)
}

// An escaped & is part of a class name, as in Tailwind's [&_svg]:size-4.
var nestingMark = regexp.MustCompile(`(?:^|[^\\])&`)

func declarations(given style) []Declaration {
	// Written properties have a range, and the parsed ones follow without. A sheet built by script has only those.
	isWritten := slices.ContainsFunc(given.Properties, func(p styleProperty) bool { return p.Range != nil })

	var list []Declaration
	for _, property := range given.Properties {
		isRepeat := isWritten && property.Range == nil
		if !property.Disabled && !isRepeat {
			list = append(list, property.declaration())
		}
	}
	return list
}

func (p styleProperty) declaration() Declaration {
	d := Declaration{Name: p.Name, Value: p.Value, Important: p.Important, Invalid: p.ParsedOK != nil && !*p.ParsedOK}
	d.Line, d.Column = startOf(p.Range)
	for _, longhand := range p.Longhands {
		d.Longhands = append(d.Longhands, longhand.Name)
	}
	if len(d.Longhands) == 0 {
		d.Longhands = []string{p.Name}
	}
	return d
}
