package shot

import (
	"context"
	"errors"

	"sightline/browser"
	"sightline/internal/inpage"
)

// planRequest asks a document what its whole picture needs.
type planRequest struct {
	// Ref is the element to picture, or 0 for the page.
	Ref   int  `json:"ref"`
	Fresh bool `json:"fresh"`
	// IntoFrames allows the answer that a frame holds the page's content.
	IntoFrames bool `json:"intoFrames"`
}

// plan is the answer. The document keeps the rest of it until whole.end.
type plan struct {
	// Frame, when set, holds the page's content, and nothing has been planned.
	Frame string `json:"frame"`
	// Plain says that the page is whole as it is.
	Plain bool `json:"plain"`
	// ByScreens says that it must be scrolled, and pictured screen by screen.
	ByScreens bool `json:"byScreens"`
	// Virtual says that it may draw its rows only when they are in view.
	Virtual bool `json:"virtual"`

	// document is the one that scrolls.
	document *browser.Document
}

var (
	jsBeginPlan = inpage.Func1[planRequest, plan]("planning.begin")
	jsEndPlan   = inpage.Func[inpage.Nothing]("whole.end")
)

// plan finds the document whose scrolling shows the rest of what is to be pictured.
func (c *camera) plan(ctx context.Context) (plan, error) {
	if c.Element != nil {
		return c.planIn(ctx, c.Element.Document, planRequest{Ref: c.Element.Ref, Fresh: c.Fresh})
	}

	outer, err := c.planIn(ctx, c.top, planRequest{Fresh: c.Fresh, IntoFrames: true})
	if err != nil || outer.Frame == "" {
		return outer, err
	}

	changes := len(c.undoing)
	inner, err := c.planFrame(ctx, outer)
	switch {
	case errors.Is(err, errFrameBusy):
		c.incomplete.Add("the frame that holds the page's content did not answer, so only one screen of it is shown")
	case err != nil:
		return plan{}, err
	case inner.ByScreens:
		return inner, nil
	default:
		// The frame shows all that it has, so the page around it decides.
		if err := c.restoreTo(ctx, changes); err != nil {
			return plan{}, err
		}
	}
	return c.planIn(ctx, c.top, planRequest{Fresh: c.Fresh})
}

// planFrame follows frames inward, to the one that holds the content. Its plan is empty if that one has gone.
func (c *camera) planFrame(ctx context.Context, outer plan) (plan, error) {
	frame := outer.document.Child(outer.Frame)
	if frame == nil {
		return plan{}, nil
	}
	var inner plan
	err := inDocument(ctx, frame, func(ctx context.Context) (err error) {
		inner, err = c.planIn(ctx, frame, planRequest{Fresh: c.Fresh, IntoFrames: true})
		return err
	})
	if err != nil || inner.Frame == "" {
		return inner, err
	}
	return c.planFrame(ctx, inner)
}

func (c *camera) planIn(ctx context.Context, d *browser.Document, request planRequest) (plan, error) {
	c.undoLater(d, jsEndPlan)
	p, err := jsBeginPlan(ctx, d, request)
	p.document = d
	return p, err
}
