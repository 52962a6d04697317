package pick

import (
	"context"
	"fmt"
	"log"
	"runtime/debug"
	"time"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/css"
	"sightline/internal/page/source"
	"sightline/snapshot"
)

// A slow source map costs a pick its source, and never the pick itself.
const sourceTimeout = 8 * time.Second

// Outline is enough of an element to name it and draw its box.
type Outline struct {
	Ref      string `json:"ref"`
	Tag      string `json:"tag"`
	Role     string `json:"role"`
	Name     string `json:"name"`
	Selector string `json:"selector"`
	// Box is in the CSS pixels of the tab's viewport.
	Box browser.Box `json:"box"`

	// Number is the ref as the page gives it. It is zero in a finished pick.
	Number int `json:"number,omitzero"`
}

// Element is one picked element. All of its text comes from the page, and is flattened, redacted and clipped.
type Element struct {
	Outline
	Text       string            `json:"text"`
	NearbyText string            `json:"nearby_text"`
	Path       string            `json:"path"`
	Attributes map[string]string `json:"attributes"`
	State      []string          `json:"state"`
	Styles     map[string]string `json:"styles"`
	// Frame is the address of the frame that holds it, unless that is the tab's own.
	Frame string `json:"frame,omitzero"`
	// Ancestors can each be picked by its ref, innermost first.
	Ancestors []Outline         `json:"ancestors"`
	Source    *source.Location  `json:"source,omitzero"`
	Rules     []source.Rule     `json:"rules"`
	Handlers  []source.Handler  `json:"handlers"`
	Component *source.Component `json:"component,omitzero"`

	// The rest is set for the elements of a region.
	ID           string       `json:"id,omitzero"`
	ParentID     string       `json:"parent_id,omitzero"`
	NativeID     string       `json:"native_id,omitzero"`
	TestID       string       `json:"test_id,omitzero"`
	Link         string       `json:"link,omitzero"`
	VisibleBox   *browser.Box `json:"visible_box,omitzero"`
	Relation     string       `json:"relation,omitzero"`
	ColumnHeader string       `json:"column_header,omitzero"`
	RowNumber    int          `json:"row_number,omitzero"`

	live snapshot.Element
}

func (p *Picker) clean(text string, limit int) string {
	return scrub.Untrusted(p.observer.Hide(text), limit)
}

func (p *Picker) finishOutline(o *Outline, placement browser.Placement) {
	o.Ref, o.Number = fmt.Sprintf("e%d", o.Number), 0
	o.Tag, o.Name, o.Selector = scrub.Tag(o.Tag), p.clean(o.Name, 200), p.clean(o.Selector, 1000)
	o.Box = placement.Box(o.Box).Rounded()
}

// finish makes what the page said of an element fit to show, and moves its boxes into the tab's viewport.
func (p *Picker) finish(e *Element, d *browser.Document, placement browser.Placement) {
	e.live = snapshot.Element{Ref: e.Number, Document: d}
	p.finishOutline(&e.Outline, placement)
	for i := range e.Ancestors {
		p.finishOutline(&e.Ancestors[i], placement)
	}
	e.Text, e.NearbyText, e.Path = p.clean(e.Text, 300), p.clean(e.NearbyText, 200), p.clean(e.Path, 300)
	e.Link, e.ColumnHeader = p.clean(scrub.URL(e.Link), 300), p.clean(e.ColumnHeader, 100)
	for name, value := range e.Attributes {
		switch name {
		case "href", "src":
			e.Attributes[name] = p.clean(scrub.URL(value), 200)
		case "class":
			e.Attributes[name] = scrub.Names(p.observer.Hide(value), 200)
		default:
			e.Attributes[name] = p.clean(value, 200)
		}
	}
	for name, value := range e.Styles {
		e.Styles[name] = p.clean(value, 200)
	}
	if !d.IsTop() {
		e.Frame = p.clean(scrub.URL(d.URL()), 300)
	}
}

func (p *Picker) describe(ctx context.Context, live snapshot.Element) (Element, error) {
	var reply struct {
		snapshot.Receipt
		Element *Element `json:"element"`
	}
	placement, _, err := live.Document.Placement(ctx)
	if err == nil {
		err = p.observer.Call(ctx, live.Document, &reply, "pick.describe", snapshot.Args{"ref": live.Ref})
	}
	if err != nil {
		return Element{}, err
	} else if reply.Element == nil {
		return Element{}, errStale("the element has left the page")
	}
	p.finish(reply.Element, live.Document, placement)
	return *reply.Element, nil
}

// trace adds an element's source and, if asked, its rules and handlers.
func (p *Picker) trace(ctx context.Context, e *Element, whole bool) {
	if p.sources == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, sourceTimeout)
	defer cancel()
	e.Source = &source.Location{Reason: "no-line"}
	var subject *source.Subject
	survive(func() { subject, _ = p.sources.Locate(ctx, e.live) })
	if subject == nil {
		return
	}
	e.Source = &subject.Location
	if whole {
		p.observer.CollectSecrets(ctx, e.live.Document.Tab()) // a form keeps its password in its state
		e.Component = subject.Component()
		survive(func() { e.Rules, _ = css.NewFinder(p.sources).WinningRules(ctx, subject) })
		survive(func() { e.Handlers = subject.Handlers() })
	}
}

// survive runs one part of a pick. Those parts read whatever a page and a project hold, and a fault in one must not cost the note.
func survive(part func()) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("a part of a pick was left out: %v\n%s", cause, debug.Stack())
		}
	}()
	part()
}
