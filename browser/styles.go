package browser

import (
	"context"

	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"

	"sightline/internal/chromium/devtools"
)

// Rule is one of the page's style rules that matches an element.
type Rule struct {
	// Selector is the part of the rule's selector list that matches, with any nesting written out. It is empty for the style attribute.
	Selector     string
	Declarations []Declaration
	// Selectors is the whole list, as written.
	Selectors string
	// Layer names its cascade layer, and Conditions are the @media, @container and @supports rules around it.
	Layer      string
	Conditions []string
	// ByBrowser marks a rule of the browser's own sheet, or one that an attribute such as width stands for.
	ByBrowser bool
	Sheet     Sheet
	// Line and Column place the selector in the sheet's text, from 0.
	Line, Column int
}

// Declaration is one property of a rule, as written.
type Declaration struct {
	Name, Value string
	Important   bool
	// Longhands are the properties that it sets.
	Longhands []string
	// Invalid marks one that the browser did not understand.
	Invalid bool
	// Line and Column place it in the sheet's text, from 0.
	Line, Column int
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

// ID identifies the sheet within its document. It is empty when the rule has no sheet.
func (s Sheet) ID() string {
	if s.header == nil {
		return ""
	}
	return string(s.header.StyleSheetID)
}

// Info reads the sheet.
func (s Sheet) Info(ctx context.Context) (SheetInfo, error) {
	if s.header == nil {
		return SheetInfo{}, nil
	}
	attributes, err := s.ownerAttributes(ctx)
	if err != nil {
		return SheetInfo{}, err
	}
	params := css.GetStyleSheetTextParams{StyleSheetID: s.header.StyleSheetID}
	got, err := devtools.Call(ctx, s.document.session, css.GetStyleSheetText, params)
	if err != nil {
		return SheetInfo{}, s.document.explain(err)
	}

	_, byEmotion := attributes["data-emotion"]
	_, byStyledComponents := attributes["data-styled"]
	return SheetInfo{
		Text:     got.Text,
		URL:      s.header.SourceURL,
		MapURL:   s.header.SourceMapURL,
		DevID:    attributes["data-vite-dev-id"],
		ByScript: byEmotion || byStyledComponents,
		Inline:   s.header.IsInline,
	}, nil
}

// ownerAttributes are those of the sheet's element, if it has one.
func (s Sheet) ownerAttributes(ctx context.Context) (map[string]string, error) {
	if s.header.OwnerNode == 0 {
		return nil, nil
	}
	params := dom.DescribeNodeParams{BackendNodeID: s.header.OwnerNode}
	owner, err := devtools.Call(ctx, s.document.session, dom.DescribeNode, params)
	if err != nil {
		return nil, s.document.explain(err)
	}

	attributes := map[string]string{}
	namesAndValues := owner.Node.Attributes
	for i := 0; i+1 < len(namesAndValues); i += 2 {
		attributes[namesAndValues[i]] = namesAndValues[i+1]
	}
	return attributes, nil
}
