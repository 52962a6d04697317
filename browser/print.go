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

// Printing describes a PDF. Lengths are in inches.
type Printing struct {
	// Width and Height are the paper's. With neither, it is the size that the page's CSS asks for, or else US Letter.
	Width, Height float64
	Landscape     bool
	// Margins are the top, right, bottom and left ones. When nil, each is 1 cm.
	Margins *[4]float64
	// Pages is a list of ranges such as "1-3,5". When empty, all are printed.
	Pages string
	// Header and Footer are HTML, as Chromium's templates are.
	Header, Footer string
}

// PDF prints the page, with its backgrounds.
func (t *Tab) PDF(ctx context.Context) ([]byte, error) { return t.Print(ctx, Printing{}) }

// Print is PDF with a choice of paper.
func (t *Tab) Print(ctx context.Context, p Printing) ([]byte, error) {
	params := page.PrintToPDFParams{
		PrintBackground: new(true), PreferCSSPageSize: new(p.Width == 0 && !p.Landscape), Landscape: &p.Landscape,
		PaperWidth: p.Width, PaperHeight: p.Height, PageRanges: p.Pages,
	}
	if m := p.Margins; m != nil {
		params.MarginTop, params.MarginRight, params.MarginBottom, params.MarginLeft = &m[0], &m[1], &m[2], &m[3]
	}
	if p.Header+p.Footer != "" {
		const nothing = "<span></span>" // an empty template stands for the date and the title
		params.DisplayHeaderFooter, params.HeaderTemplate, params.FooterTemplate = new(
			true,
		), cmp.Or(
			p.Header,
			nothing,
		), cmp.Or(
			p.Footer,
			nothing,
		)
	}
	got, err := devtools.Call(ctx, t.session, page.PrintToPDF, params)
	if refused, ok := errors.AsType[*cdproto.Error](
		err,
	); ok &&
		(strings.Contains(refused.Message, "range") || strings.Contains(refused.Message, "parameter")) {
		return nil, fault.New(fault.Invalid, "the pdf cannot be printed so: %s", refused.Message)
	}
	return got.Data, err
}
