package shot

import (
	"context"
	"fmt"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/inpage"
	"sightline/internal/page/picture"
)

// pageRule overrules the page's own @page rules, which Chromium prefers to what the print command says.
type pageRule struct {
	// Size and Margin are CSS values. When empty, the page's own stay.
	Size      string `json:"size"`
	Margin    string `json:"margin"`
	Landscape bool   `json:"landscape"`
}

var (
	jsSetPaper    = inpage.Func1[pageRule, inpage.Nothing]("printing.setPaper")
	jsOpenPane    = inpage.Func[bool]("printing.openPane")
	jsEndPrinting = inpage.Func[inpage.Nothing]("printing.end")
)

// print makes a PDF of a page that has been scrolled through.
func (c *camera) print(ctx context.Context, p plan) (picture.Picture, error) {
	printing, err := c.printing()
	if err != nil {
		return picture.Picture{}, err
	}
	if err := c.watchMasks(ctx); err != nil {
		return picture.Picture{}, err
	}
	marks, err := c.survey(ctx)
	if err != nil {
		return picture.Picture{}, err
	}
	if len(marks) > 0 {
		return picture.Picture{}, fault.New(
			fault.NotActionable,
			"the page shows a secret, which cannot be painted over in a pdf; choose jpeg, png or webp",
		)
	}

	c.undoLater(c.top, jsEndPrinting)
	if _, err := jsSetPaper(ctx, c.top, pageRuleFor(printing)); err != nil {
		return picture.Picture{}, err
	}
	if err := c.openPane(ctx, p); err != nil {
		return picture.Picture{}, err
	}
	data, err := c.top.Tab().Print(ctx, printing)
	return picture.Picture{Data: data, Type: "application/pdf"}, err
}

// openPane lets the pane that holds the page's content flow over as many sheets as it needs.
func (c *camera) openPane(ctx context.Context, p plan) error {
	if !p.ByScreens {
		return nil
	}
	if !p.document.IsTop() {
		c.incomplete.Add("the page's content is in a frame, of which a pdf holds one screen; print the frame's address")
		return nil
	}
	isWhole, err := jsOpenPane(ctx, c.top)
	if err != nil {
		return err
	}
	if !isWhole {
		c.incomplete.Add("a list draws only the rows that are in view, so the pdf lacks the rest; take a png")
	}
	return nil
}

func pageRuleFor(p browser.Printing) pageRule {
	rule := pageRule{Landscape: p.Landscape}
	if p.Width > 0 {
		rule.Size = fmt.Sprintf("%.4fin %.4fin", p.Width, p.Height)
	}
	if m := p.Margins; m != nil {
		rule.Margin = fmt.Sprintf("%.4fin %.4fin %.4fin %.4fin", m.Top, m.Right, m.Bottom, m.Left)
	}
	return rule
}
