package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
)

// Printing describes a PDF. Lengths are in inches. The page's own @page rules win over the paper and the margins.
type Printing struct {
	// Width and Height are the paper's. With neither, it is US Letter.
	Width, Height float64
	Landscape     bool
	// Margins are 1 cm each when nil.
	Margins *Margins
	// Pages is a list of ranges such as "1-3,5". When empty, all are printed.
	Pages string
	// Header and Footer are HTML, as Chromium's templates are.
	Header, Footer string
}

// Margins are those of a sheet of paper, in inches.
type Margins struct{ Top, Right, Bottom, Left float64 }

// Print makes a PDF of the page, with its backgrounds.
func (t *Tab) Print(ctx context.Context, p Printing) ([]byte, error) {
	params := page.PrintToPDFParams{
		PrintBackground:   new(true),
		PreferCSSPageSize: new(true),
		Landscape:         &p.Landscape,
		PaperWidth:        p.Width,
		PaperHeight:       p.Height,
		PageRanges:        p.Pages,
	}
	if m := p.Margins; m != nil {
		params.MarginTop = &m.Top
		params.MarginRight = &m.Right
		params.MarginBottom = &m.Bottom
		params.MarginLeft = &m.Left
	}
	if p.Header != "" || p.Footer != "" {
		const nothing = "<span></span>" // an empty template stands for the date and the title
		params.DisplayHeaderFooter = new(true)
		params.HeaderTemplate = cmp.Or(p.Header, nothing)
		params.FooterTemplate = cmp.Or(p.Footer, nothing)
	}

	got, err := devtools.Call(ctx, t.session, page.PrintToPDF, params)
	refusal, refused := errors.AsType[*cdproto.Error](err)
	if refused && blamesRequest(refusal) {
		return nil, fault.New(fault.Invalid, "the pdf cannot be printed so: %s", refusal.Message)
	}
	return got.Data, err
}

// blamesRequest goes by Chromium's words, since it has one code for all that keeps it from printing.
func blamesRequest(refusal *cdproto.Error) bool {
	return strings.Contains(refusal.Message, "range") || strings.Contains(refusal.Message, "parameter")
}
