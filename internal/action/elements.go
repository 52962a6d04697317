package action

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/page/css"
	"sightline/internal/page/drive"
	"sightline/internal/page/explain"
	"sightline/internal/page/shot"
	"sightline/snapshot"
)

// This file holds what a person does to one element that they have picked.

type oneElement struct {
	Target string `json:"target" jsonschema:"A ref, a role and name, text=Save, or a CSS selector."`
}

func (p page) resolve(ctx context.Context, in oneElement) (snapshot.Element, error) {
	target, err := snapshot.ParseTarget(in.Target, "")
	if err != nil {
		return snapshot.Element{}, err
	}
	// An audit also finds fault with what cannot be seen.
	target.Hidden = true
	return p.Observer().Resolve(ctx, p.Tab(), target)
}

type shownElement struct {
	// Box is in the viewport.
	Box browser.Box `json:"box"`
}

func (s shownElement) Text() string { return fmt.Sprintf("in view at %g,%g", s.Box.X, s.Box.Y) }

func (p page) showElement(ctx context.Context, in oneElement) (shownElement, error) {
	element, err := p.resolve(ctx, in)
	if err != nil {
		return shownElement{}, err
	}
	box, err := p.Driver.Reveal(ctx, element)
	return shownElement{Box: box}, err
}

type expected struct {
	// Conditions say in words what the recording now expects.
	Conditions []string `json:"conditions"`
}

func (e expected) Text() string { return "expects: " + strings.Join(e.Conditions, ", ") }

func (p page) expectElement(ctx context.Context, in oneElement) (expected, error) {
	element, err := p.resolve(ctx, in)
	if err != nil {
		return expected{}, err
	}
	conditions, err := p.Driver.ExpectAsItIs(ctx, element)
	return expected{Conditions: conditions}, err
}

type tryOutRequest struct {
	Target string           `json:"target" jsonschema:"A ref, a role and name, text=Save, or a CSS selector."`
	CSS    css.Declarations `json:"css,omitzero" jsonschema:"Declarations to try, such as padding: 8px; color: red."`
	Text   *string          `json:"text,omitzero" jsonschema:"Words to try in place of the element's own."`
}

type triedOut struct {
	ImageURL string `json:"image_url"`
	// Remarks name the declarations that have no effect.
	Remarks []string `json:"remarks"`
}

func (t triedOut) Text() string {
	return strings.Join(append([]string{t.ImageURL}, t.Remarks...), "\n")
}

// tryOut changes the page only for the time of a picture. What stayed longer could outlive the person's window,
// and be taken back over a hot update.
func (p page) tryOut(ctx context.Context, in tryOutRequest) (triedOut, error) {
	element, err := p.resolve(ctx, oneElement{Target: in.Target})
	if err != nil {
		return triedOut{}, err
	}
	result, err := p.pictureTried(ctx, element, in)

	// The caller may have gone, and the page must be restored all the same.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drive.StepTimeout)
	defer cancel()
	_, resetErr := explain.Reset(ctx, element.Document, element.Ref)
	if err != nil {
		return triedOut{}, err
	}
	if resetErr != nil && !errors.Is(resetErr, browser.ErrGone) {
		return triedOut{}, fault.New(fault.Conflict, "what was tried is still in the page; reload it: %v", resetErr)
	}
	return result, nil
}

func (p page) pictureTried(ctx context.Context, element snapshot.Element, in tryOutRequest) (triedOut, error) {
	declarations, err := p.Driver.Finder().Try(ctx, element, in.CSS, in.Text)
	if err != nil {
		return triedOut{}, err
	}
	taken, err := p.Driver.Screenshot(ctx, shot.Request{Quality: frozenQuality})
	if err != nil {
		return triedOut{}, err
	}

	result := triedOut{ImageURL: p.pictureURL(p.Keep(taken.Picture))}
	for _, tried := range declarations {
		if tried.Reason != "" {
			result.Remarks = append(
				result.Remarks,
				fmt.Sprintf("%s has no effect, as %s.", tried.Property, tried.Reason),
			)
		}
	}
	return result, nil
}
