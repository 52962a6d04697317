package pick

import (
	"context"
	"errors"
	"fmt"
	"log"
	"runtime/debug"
	"time"

	"sightline/browser"
	"sightline/internal/base/incomplete"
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

func (o *Outline) finish(placement browser.Placement) {
	o.Ref = fmt.Sprintf("e%d", o.Number)
	o.Number = 0
	o.Tag = scrub.Tag(o.Tag)
	o.Name = scrub.Untrusted(o.Name, 200)
	o.Selector = scrub.Untrusted(o.Selector, 1000)
	o.Box = placement.Box(o.Box).Rounded()
}

// finish makes what the page said of an element fit to show, and moves its boxes into the tab's viewport.
func (e *Element) finish(d *browser.Document, placement browser.Placement) {
	e.live = snapshot.Element{Ref: e.Number, Document: d}
	e.Outline.finish(placement)
	for i := range e.Ancestors {
		e.Ancestors[i].finish(placement)
	}

	e.Text = scrub.Untrusted(e.Text, 300)
	e.NearbyText = scrub.Untrusted(e.NearbyText, 200)
	e.Path = scrub.Untrusted(e.Path, 300)
	e.Link = scrub.Untrusted(scrub.URL(e.Link), 300)
	e.ColumnHeader = scrub.Untrusted(e.ColumnHeader, 100)

	for name, value := range e.Attributes {
		switch name {
		case "href", "src":
			e.Attributes[name] = scrub.Untrusted(scrub.URL(value), 200)
		case "class":
			e.Attributes[name] = scrub.Names(value, 200)
		default:
			e.Attributes[name] = scrub.Untrusted(value, 200)
		}
	}
	for name, value := range e.Styles {
		e.Styles[name] = scrub.Untrusted(value, 200)
	}
	if !d.IsTop() {
		e.Frame = scrub.Untrusted(scrub.URL(d.URL()), 300)
	}
}

var jsDescribe = snapshot.Func1[int, *Element]("pick.describe")

func (p *Picker) describe(ctx context.Context, live snapshot.Element) (Element, error) {
	placement, _, err := live.Document.Placement(ctx)
	if err != nil {
		return Element{}, err
	}
	e, err := jsDescribe(ctx, p.observer, live.Document, live.Ref)
	if err != nil {
		return Element{}, err
	}
	if e == nil {
		return Element{}, errStale("the element has left the page")
	}
	e.finish(live.Document, placement)
	return *e, nil
}

// Describe says how an element is now, with its place in the source but not its rules.
func (p *Picker) Describe(ctx context.Context, live snapshot.Element) (Element, error) {
	e, err := p.describe(ctx, live)
	if err != nil {
		return Element{}, err
	}
	_ = p.trace(ctx, &e, placeOnly) // its Source then has no line
	return e, nil
}

// Live is the element in the page where it was just picked. One that was read from JSON has none.
func (e Element) Live() snapshot.Element { return e.live }

// traceDepth says how much of an element's source to look for.
type traceDepth int

const (
	placeOnly traceDepth = iota
	withRulesAndHandlers
)

func (r Request) depth() traceDepth {
	if r.Brief {
		return placeOnly
	}
	return withRulesAndHandlers
}

// trace adds an element's source, and returns what of that could not be read.
func (p *Picker) trace(ctx context.Context, e *Element, depth traceDepth) incomplete.List {
	if p.sources == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, sourceTimeout)
	defer cancel()

	var missing incomplete.List
	var subject *source.Subject
	err := survive(func() (err error) {
		subject, err = p.sources.Locate(ctx, e.live)
		return err
	})
	if err != nil {
		e.Source = &source.Location{Reason: "no-line"}
		missing.Add("the source of <%s> was not found: %v", e.Tag, err)
		return missing
	}
	e.Source = &subject.Location

	if depth == withRulesAndHandlers {
		missing = p.traceWorkings(ctx, e, subject)
	}
	missing.Merge(subject.Incomplete())
	return missing
}

// traceWorkings adds an element's component, handlers and rules.
func (p *Picker) traceWorkings(ctx context.Context, e *Element, subject *source.Subject) incomplete.List {
	p.observer.CollectSecrets(ctx, e.live.Document.Tab()) // a form keeps its password in its state
	e.Component = subject.Component()

	finder := css.NewFinder(p.sources)
	rulesErr := survive(func() (err error) {
		e.Rules, err = finder.WinningRules(ctx, subject)
		return err
	})
	handlersErr := survive(func() error {
		e.Handlers = subject.Handlers()
		return nil
	})

	missing := finder.Incomplete
	if rulesErr != nil {
		missing.Add("the rules of <%s> were not read: %v", e.Tag, rulesErr)
	}
	if handlersErr != nil {
		missing.Add("the handlers of <%s> were not read: %v", e.Tag, handlersErr)
	}
	return missing
}

// survive runs one part of a pick. Those parts read whatever a page and a project hold, and a fault in one must not cost the note.
func survive(part func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("a part of a pick was left out: %v\n%s", cause, debug.Stack())
			err = errors.New("it met a fault in Sightline, which the service's log has")
		}
	}()
	return part()
}
