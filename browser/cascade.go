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
func matchedStyles[T any](ctx context.Context, e Element) (got T, rulesOf func(ownStyles) []Rule, err error) {
	d := e.document
	if err := d.part.inspector.Start(ctx); err != nil {
		return got, nil, err
	}
	id, err := e.nodeID(ctx)
	if err == nil {
		err = devtools.Do(ctx, d.session, css.Enable, cdp.Empty{})
	}
	if err == nil {
		command := cdp.Command[css.GetMatchedStylesForNodeParams, T]{Method: css.GetMatchedStylesForNode.Method}
		got, err = devtools.Call(ctx, d.session, command, css.GetMatchedStylesForNodeParams{NodeID: id})
	}
	return got, func(own ownStyles) (rules []Rule) {
		for _, match := range own.Matched {
			rule := ruleOf(match)
			rule.Sheet = Sheet{document: d, header: d.part.inspector.Sheet(match.Rule.StyleSheetID)}
			rules = append(rules, rule)
		}
		if given := declarations(own.Attributes); len(given) > 0 {
			authors := slices.IndexFunc(append(rules, Rule{}), func(rule Rule) bool { return !rule.ByBrowser })
			rules = slices.Insert(rules, authors, Rule{Declarations: given, ByBrowser: true})
		}
		if inline := declarations(own.Inline); len(inline) > 0 {
			rules = append(rules, Rule{Declarations: inline})
		}
		return rules
	}, err
}

// Rules lists the author's rules that match the element, from the weakest to the strongest, leaving !important aside.
func (e Element) Rules(ctx context.Context) ([]Rule, error) {
	got, rulesOf, err := matchedStyles[ownStyles](ctx, e)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(rulesOf(got), func(rule Rule) bool { return rule.ByBrowser }), nil
}

// Cascade asks the browser for all that may give the element a value.
func (e Element) Cascade(ctx context.Context) (Cascade, error) {
	got, rulesOf, err := matchedStyles[allStyles](ctx, e)
	if err != nil {
		return Cascade{}, err
	}
	cascade := Cascade{Levels: [][]Rule{rulesOf(got.ownStyles)}, Pseudo: map[string][]Rule{}}
	for _, outer := range got.Inherited {
		cascade.Levels = append(cascade.Levels, rulesOf(outer))
	}
	for _, pseudo := range got.Pseudo {
		cascade.Pseudo[pseudo.Type] = rulesOf(ownStyles{Matched: pseudo.Matches})
	}
	return cascade, nil
}

// ruleOf takes every part of a match as possibly absent. Declarations that are nested in an at-rule have no selector.
func ruleOf(match ruleMatch) Rule {
	given := match.Rule
	rule := Rule{
		Selector:     "&",
		Declarations: declarations(given.Style),
		ByBrowser:    given.Origin != "regular",
	}
	place := given.Style.Range
	if len(given.Style.Properties) > 0 {
		place = cmp.Or(given.Style.Properties[0].Range, place)
	}
	if list := given.SelectorList; list != nil && len(match.Matching) > 0 {
		rule.Selectors = list.Text
		if i := match.Matching[0]; i >= 0 && i < len(list.Selectors) && list.Selectors[i] != nil {
			rule.Selector, place = list.Selectors[i].Text, list.Selectors[i].Range
		}
	}
	if place != nil {
		rule.Line, rule.Column = int(place.StartLine), int(place.StartColumn)
	}
	for _, outer := range given.NestingSelectors {
		rule.Selector = nestIn(outer, rule.Selector)
	}
	for _, layer := range given.Layers {
		rule.Layer = strings.TrimPrefix(rule.Layer+"."+cmp.Or(layer.Text, "(unnamed)"), ".")
	}
	for _, media := range given.Media {
		rule.Conditions = append(rule.Conditions, "@media "+media.Text)
	}
	for _, query := range given.ContainerQueries {
		rule.Conditions = append(rule.Conditions, "@container "+query.ConditionText)
	}
	for _, supports := range given.Supports {
		rule.Conditions = append(rule.Conditions, "@supports "+supports.Text)
	}
	return rule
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

func declarations(given style) (list []Declaration) {
	// Written properties have a range, and the parsed ones follow without. A sheet built by script has only those.
	written := slices.ContainsFunc(given.Properties, func(p styleProperty) bool { return p.Range != nil })
	for _, p := range given.Properties {
		if p.Disabled || written && p.Range == nil {
			continue
		}
		d := Declaration{
			Name:      p.Name,
			Value:     p.Value,
			Important: p.Important,
			Invalid:   p.ParsedOK != nil && !*p.ParsedOK,
		}
		if p.Range != nil {
			d.Line, d.Column = int(p.Range.StartLine), int(p.Range.StartColumn)
		}
		for _, longhand := range p.Longhands {
			d.Longhands = append(d.Longhands, longhand.Name)
		}
		if len(d.Longhands) == 0 {
			d.Longhands = []string{p.Name}
		}
		list = append(list, d)
	}
	return list
}
