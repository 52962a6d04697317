package browser

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
)

// Rule is one of the page's style rules that matches an element.
type Rule struct {
	// Selector is the part of the rule's selector list that matches, with any nesting written out. It is empty for the style attribute.
	Selector     string
	Declarations []Declaration
	Layered      bool
	Sheet        Sheet
	// Line and Column place the selector in the sheet's text, from 0.
	Line, Column int
}

// Declaration is one property of a rule, as written.
type Declaration struct {
	Name, Value string
	Important   bool
	// Longhands are the properties that it sets.
	Longhands []string
}

// Sheet is a handle to a stylesheet.
type Sheet struct {
	document *Document
	header   *css.StyleSheetHeader
}

// SheetInfo is a stylesheet's text and origin.
type SheetInfo struct {
	Text, URL, MapURL string
	// DevID is the file that Vite names on the sheet's element.
	DevID string
	// ByScript marks a sheet of a CSS-in-JS library.
	ByScript bool
	// Inline marks a <style> element in the HTML of the page at URL.
	Inline bool
}

// Rules lists the author's rules that match the element, from the weakest to the strongest, leaving !important aside.
func (e Element) Rules(ctx context.Context) ([]Rule, error) {
	d := e.document
	in, err := d.tab.inspect(ctx, d.session)
	if err != nil {
		return nil, err
	}
	id, err := e.nodeID(ctx)
	if err == nil {
		err = do(ctx, d.session, css.Enable, cdp.Empty{})
	}
	if err != nil {
		return nil, err
	}
	// The reply also holds every ancestor's rules, which are most of it and are not decoded.
	type ownStyles struct {
		Inline  *css.Style       `json:"inlineStyle"`
		Matched []*css.RuleMatch `json:"matchedCSSRules"`
	}
	command := cdp.Command[css.GetMatchedStylesForNodeParams, ownStyles]{Method: css.GetMatchedStylesForNode.Method}
	got, err := call(ctx, d.session, command, css.GetMatchedStylesForNodeParams{NodeID: id})
	var rules []Rule
	for _, match := range got.Matched {
		if match == nil || match.Rule == nil || match.Rule.Origin != "regular" {
			continue
		}
		rule := ruleOf(match)
		header := view(d.tab.state, func() *css.StyleSheetHeader { return in.sheets[match.Rule.StyleSheetID] })
		rule.Sheet = Sheet{d, header}
		rules = append(rules, rule)
	}
	if inline := declarations(got.Inline); len(inline) > 0 {
		rules = append(rules, Rule{Declarations: inline})
	}
	return rules, err
}

// ruleOf takes every part of a match as possibly absent. Declarations that are nested in an at-rule have no selector.
func ruleOf(match *css.RuleMatch) Rule {
	rule := Rule{Selector: "&", Declarations: declarations(match.Rule.Style), Layered: len(match.Rule.Layers) > 0}
	var place *css.SourceRange
	if style := match.Rule.Style; style != nil {
		place = style.Range
		if len(style.CSSProperties) > 0 && style.CSSProperties[0] != nil {
			place = cmp.Or(style.CSSProperties[0].Range, place)
		}
	}
	if list := match.Rule.SelectorList; list != nil && len(match.MatchingSelectors) > 0 {
		if i := int(match.MatchingSelectors[0]); i >= 0 && i < len(list.Selectors) && list.Selectors[i] != nil {
			rule.Selector, place = list.Selectors[i].Text, list.Selectors[i].Range
		}
	}
	if place != nil {
		rule.Line, rule.Column = int(place.StartLine), int(place.StartColumn)
	}
	for _, outer := range match.Rule.NestingSelectors {
		rule.Selector = nestIn(outer, rule.Selector)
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
	return nestingMark.ReplaceAllStringFunc(inner, func(found string) string { return strings.TrimSuffix(found, "&") + outer })
}

// An escaped & is part of a class name, as in Tailwind's [&_svg]:size-4.
var nestingMark = regexp.MustCompile(`(?:^|[^\\])&`)

func declarations(style *css.Style) []Declaration {
	if style == nil {
		return nil
	}
	// Written properties have a range, and the parsed ones follow without. A sheet built by script has only those.
	written := slices.ContainsFunc(style.CSSProperties, func(p *css.Property) bool { return p != nil && p.Range != nil })
	var list []Declaration
	for _, p := range style.CSSProperties {
		if p == nil || p.Disabled || written && p.Range == nil {
			continue
		}
		d := Declaration{Name: p.Name, Value: p.Value, Important: p.Important}
		for _, longhand := range p.LonghandProperties {
			d.Longhands = append(d.Longhands, longhand.Name)
		}
		if len(d.Longhands) == 0 {
			d.Longhands = []string{p.Name}
		}
		list = append(list, d)
	}
	return list
}

// ID identifies the sheet within its document. It is empty when the rule has no sheet.
func (s Sheet) ID() string {
	if s.header == nil {
		return ""
	}
	return string(s.header.StyleSheetID)
}

// Info reads the sheet.
func (s Sheet) Info(ctx context.Context) (SheetInfo, error) {
	h := s.header
	if h == nil {
		return SheetInfo{}, nil
	}
	info := SheetInfo{URL: h.SourceURL, MapURL: h.SourceMapURL, Inline: h.IsInline}
	for pair := range slices.Chunk(s.ownerAttributes(ctx), 2) {
		switch pair[0] {
		case "data-vite-dev-id":
			info.DevID = pair[len(pair)-1]
		case "data-emotion", "data-styled":
			info.ByScript = true
		}
	}
	got, err := call(ctx, s.document.session, css.GetStyleSheetText, css.GetStyleSheetTextParams{StyleSheetID: h.StyleSheetID})
	info.Text = got.Text
	return info, err
}

// ownerAttributes lists the names and values of the sheet's element, in turns.
func (s Sheet) ownerAttributes(ctx context.Context) []string {
	if s.header.OwnerNode == 0 {
		return nil
	}
	owner, err := call(ctx, s.document.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: s.header.OwnerNode})
	if err != nil || owner.Node == nil {
		return nil
	}
	return owner.Node.Attributes
}
