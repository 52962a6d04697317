package browser

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
)

// Rule is one of the page's style rules that matches an element.
type Rule struct {
	// Selector is the part of the rule's selector list that matches. It is empty for the style attribute.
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
		if match.Rule.Origin != "regular" || len(match.MatchingSelectors) == 0 {
			continue
		}
		selector := match.Rule.SelectorList.Selectors[match.MatchingSelectors[0]]
		header := view(d.tab.state, func() *css.StyleSheetHeader { return in.sheets[match.Rule.StyleSheetID] })
		rule := Rule{Selector: selector.Text, Declarations: declarations(match.Rule.Style), Layered: len(match.Rule.Layers) > 0, Sheet: Sheet{d, header}}
		if selector.Range != nil {
			rule.Line, rule.Column = int(selector.Range.StartLine), int(selector.Range.StartColumn)
		}
		rules = append(rules, rule)
	}
	if inline := declarations(got.Inline); len(inline) > 0 {
		rules = append(rules, Rule{Declarations: inline})
	}
	return rules, err
}

func declarations(style *css.Style) []Declaration {
	if style == nil {
		return nil
	}
	// Written properties have a range, and the parsed ones follow without. A sheet built by script has only those.
	written := slices.ContainsFunc(style.CSSProperties, func(p *css.Property) bool { return p.Range != nil })
	var list []Declaration
	for _, p := range style.CSSProperties {
		if p.Disabled || written && p.Range == nil {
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
	info := SheetInfo{URL: h.SourceURL, MapURL: h.SourceMapURL, Inline: h.IsInline}
	if h.OwnerNode != 0 {
		if owner, err := call(ctx, s.document.session, dom.DescribeNode, dom.DescribeNodeParams{BackendNodeID: h.OwnerNode}); err == nil {
			if i := slices.Index(owner.Node.Attributes, "data-vite-dev-id"); i >= 0 && i%2 == 0 {
				info.DevID = owner.Node.Attributes[i+1]
			}
		}
	}
	got, err := call(ctx, s.document.session, css.GetStyleSheetText, css.GetStyleSheetTextParams{StyleSheetID: h.StyleSheetID})
	info.Text = got.Text
	return info, err
}
