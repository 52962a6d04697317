package pick

import (
	"context"
	"slices"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const maxSelected = 500

type pointQuery struct {
	Capture string        `json:"capture"`
	Point   browser.Point `json:"point"`
}

// painted is what one document paints at a point.
type painted struct {
	// Stale says how the page has changed there since the capture.
	Stale string `json:"stale,omitzero"`
	Ref   int    `json:"ref,omitzero"`
	// Frame is the id of the frame that the element holds, if it holds one.
	Frame  string `json:"frame,omitzero"`
	OnText bool   `json:"onText,omitzero"`
}

// selection is the text between two points, with the element that holds it.
type selection struct {
	Ref  int         `json:"ref"`
	Text string      `json:"text"`
	Box  browser.Box `json:"box"`
}

var (
	jsPaintedAt = snapshot.Func1[pointQuery, painted]("pick.at")
	jsSelection = snapshot.Func1[TextRange, *selection]("pick.selection")
)

// hit is the element at a point of the tab.
type hit struct {
	element snapshot.Element
	onText  bool
}

// hitAt descends through frames to what is painted at a point.
func (p *Picker) hitAt(ctx context.Context, c *Capture, point browser.Point) (hit, error) {
	var innermost hit
	document := c.document
	for document != nil {
		placement, window, err := document.Placement(ctx)
		if err != nil {
			return hit{}, err
		}
		if !window.Contains(point) {
			break // it is on the frame's border
		}

		query := pointQuery{Capture: c.ID, Point: placement.Inverse().Point(point)}
		found, err := jsPaintedAt(ctx, p.observer, document, query)
		if err != nil {
			return hit{}, err
		}
		if found.Stale != "" {
			return hit{}, errStale(found.Stale)
		}

		innermost = hit{element: snapshot.Element{Ref: found.Ref, Document: document}, onText: found.OnText}
		document = document.Child(found.Frame)
	}
	return innermost, nil
}

func (p *Picker) atPoints(ctx context.Context, c *Capture, r Request) (*Pick, error) {
	points, err := r.pointsIn(c)
	if err != nil {
		return nil, err
	}

	var chosen []snapshot.Element
	allOnText := true
	for _, point := range points {
		found, err := p.hitAt(ctx, c, point)
		if err != nil {
			return nil, err
		}
		allOnText = allOnText && found.onText
		if !slices.Contains(chosen, found.element) {
			chosen = append(chosen, found.element)
		}
	}

	result, err := p.ofElements(ctx, c, chosen, r)
	if err != nil {
		return nil, err
	}
	result.OnText = allOnText
	return result, nil
}

func (p *Picker) ofText(ctx context.Context, c *Capture, r Request) (*Pick, error) {
	ends, err := r.pointsIn(c)
	if err != nil {
		return nil, err
	}
	from, to := ends[0], ends[1]

	start, err := p.hitAt(ctx, c, from)
	if err != nil {
		return nil, err
	}
	if _, err := p.hitAt(ctx, c, to); err != nil { // that end must not be stale either
		return nil, err
	}

	document := start.element.Document
	placement, _, err := document.Placement(ctx)
	if err != nil {
		return nil, err
	}
	inward := placement.Inverse()
	selected, err := jsSelection(ctx, p.observer, document, TextRange{From: inward.Point(from), To: inward.Point(to)})
	if err != nil {
		return nil, err
	}
	if selected == nil || selected.Text == "" {
		return nil, fault.New(fault.NotFound, "there is no text between those points; pick a region instead")
	}

	holder := snapshot.Element{Ref: selected.Ref, Document: document}
	result, err := p.ofElements(ctx, c, []snapshot.Element{holder}, r)
	if err != nil {
		return nil, err
	}
	result.Kind = KindText
	result.SelectedText = scrub.Untrusted(selected.Text, maxSelected)
	result.Box = placement.Box(selected.Box).Rounded()
	return result, nil
}
