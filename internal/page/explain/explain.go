// Package explain says why an element looks as it does, and names the declaration that decides it.
//
// The page finds the properties, and confirms each by switching it off between two frames. Chromium gives the matching rules in their order.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const maxCauses, maxOverridden = 8, 8

// Cause is one declaration behind an effect.
type Cause struct {
	// Effect is invisible, clipped, covered, overflowing, size or value.
	Effect string `json:"effect"`
	// Element is the one that the declaration applies to, and Selector that of its rule. With no rule, it selects the element.
	Element   string `json:"element"`
	Selector  string `json:"selector"`
	Property  string `json:"property"`
	Value     string `json:"value"`
	Important bool   `json:"important,omitzero"`
	// Conditions are the at-rules around it.
	Conditions []string `json:"conditions,omitzero"`
	Remark     string   `json:"remark,omitzero"`
	Place
}

func (c Cause) String() string {
	declaration := c.Property + ": " + c.Value
	if c.Important {
		declaration += " !important"
	}
	text := fmt.Sprintf("%s { %s }", c.Element, declaration)
	notes := slices.Clone(c.Conditions)
	if c.Selector != "" && !strings.HasSuffix(c.Element, c.Selector) {
		notes = slices.Insert(notes, 0, "rule "+c.Selector)
	}
	if len(notes) > 0 {
		text += " in " + strings.Join(notes, ", ")
	}
	if c.Remark != "" {
		text += ": " + c.Remark
	}
	return text + c.Suffix()
}

// Explanation lists causes, the deciding one first.
type Explanation struct {
	Causes []Cause `json:"causes"`
	// Overridden are the declarations of a property that lost.
	Overridden []Cause `json:"overridden,omitzero"`

	lines []string
}

// Text is each finding, with its causes under it.
func (e Explanation) Text() string { return strings.Join(e.lines, "\n") }

// Holder mirrors holderOf in why.js.
type Holder struct {
	Ref int  `json:"ref"`
	RTL bool `json:"rtl"`
	// Labels name the element, and then each ancestor.
	Labels []string `json:"labels"`
}

type suspect struct {
	Holder
	Selector   string   `json:"selector"`
	Properties []string `json:"properties"`
	Value      string   `json:"value"`
	Remark     string   `json:"remark"`
	Near       *suspect `json:"near"`
}

// Explain says what is wrong with an element, or else why it has its size. With a property, it says why that has its value.
func (f *Finder) Explain(ctx context.Context, e snapshot.Element, property string) (Explanation, error) {
	if property = strings.TrimSpace(property); !strings.HasPrefix(property, "--") {
		property = strings.ToLower(property)
	}
	var reply struct {
		snapshot.Receipt
		Unknown  bool   `json:"unknown"`
		Label    string `json:"label"`
		Findings []struct {
			Effect   string    `json:"effect"`
			Summary  string    `json:"summary"`
			Suspects []suspect `json:"suspects"`
		} `json:"findings"`
	}
	if err := f.Observer.Call(
		ctx,
		e.Document,
		&reply,
		"why.examine",
		snapshot.Args{"ref": e.Ref, "property": property},
	); err != nil {
		return Explanation{}, err
	} else if reply.Unknown {
		return Explanation{}, fault.New(
			fault.Invalid,
			"%s is not a CSS property; write it as in a style sheet, such as background-color",
			scrub.Quote(scrub.Clip(property, 60)),
		)
	} else if len(
		reply.Findings,
	) == 0 {
		return Explanation{}, fault.New(fault.StaleRef, "%s left the page; take a new snapshot", e)
	}
	var result Explanation
	if property != "" {
		result.Overridden = []Cause{}
	}
	for _, finding := range reply.Findings {
		result.lines = append(result.lines, f.Clean(reply.Label+" "+finding.Summary, 400))
		for _, s := range finding.Suspects {
			if err := f.blame(ctx, &result, e.Document, finding.Effect, s); err != nil {
				return result, err
			}
		}
	}
	for _, lost := range result.Overridden {
		result.lines = append(result.lines, "  over "+lost.String())
	}
	return result, nil
}

func (e *Explanation) add(word string, c Cause) {
	isKnown := func(known Cause) bool {
		return known.Effect == c.Effect && known.Element == c.Element && known.Property == c.Property &&
			known.Selector == c.Selector
	}
	if len(e.Causes) < maxCauses && !slices.ContainsFunc(e.Causes, isKnown) {
		e.Causes, e.lines = append(e.Causes, c), append(e.lines, "  "+word+" "+c.String())
	}
}

// declaration finds that of the first of a suspect's properties that an author has set, or failing that the browser's.
func (f *Finder) declaration(
	ctx context.Context,
	d *browser.Document,
	s suspect,
) (winner *Declared, beaten []Declared, err error) {
	cascade, err := f.Cascade(ctx, snapshot.Element{Ref: s.Ref, Document: d})
	for i, longhand := range s.Properties {
		won, lost := decide(cascade.Levels, 0, longhand, s.RTL)
		if won != nil && !won.Rule.ByBrowser {
			return won, lost, err
		} else if i == 0 {
			winner, beaten = won, lost
		}
	}
	return winner, beaten, err
}

// blame adds the causes that one suspect stands for.
func (f *Finder) blame(ctx context.Context, result *Explanation, d *browser.Document, effect string, s suspect) error {
	winner, beaten, err := f.declaration(ctx, d, s)
	if err != nil {
		return err
	}
	causeOf := func(declared Declared, remark string) Cause {
		c := f.Cause(ctx, snapshot.Element{Ref: s.Ref, Document: d}, s.Holder, declared)
		c.Effect, c.Remark = effect, f.Clean(cmp.Or(remark, c.Remark), 200)
		return c
	}
	for _, lost := range beaten {
		isKnown := func(known Cause) bool {
			return known.Property == lost.Name && known.Selector == f.Clean(lost.Rule.Selector, 200) &&
				known.Value == plainValue(lost.Value)
		}
		if result.Overridden != nil && len(result.Overridden) < maxOverridden && !lost.Rule.ByBrowser &&
			!slices.ContainsFunc(result.Overridden, isKnown) {
			result.Overridden = append(result.Overridden, causeOf(lost, ""))
		}
	}
	if winner == nil {
		result.add("by", f.undeclared(ctx, d, effect, s))
		return nil
	}
	cause := causeOf(*winner, s.Remark)
	if winner.Rule.ByBrowser && effect == "invisible" {
		cause.Place = cmp.Or(f.tagPlace(ctx, d, s.Ref), cause.Place) // an attribute hides it, so the tag is the place
	}
	result.add("by", cause)
	cascade, _ := f.Cascade(ctx, snapshot.Element{Ref: s.Ref, Document: d})
	for _, variable := range variables(cascade.Levels, *winner) {
		result.add("with", causeOf(variable, ""))
	}
	return nil
}

func (f *Finder) tagPlace(ctx context.Context, d *browser.Document, ref int) Place {
	found, err := f.Sources.Locate(ctx, snapshot.Element{Ref: ref, Document: d})
	if err != nil {
		return Place{}
	}
	return Place{File: found.Location.File, Line: found.Location.Line}
}

// undeclared is the cause for a property that nothing sets. Its line is the one at which to set it.
func (f *Finder) undeclared(ctx context.Context, d *browser.Document, effect string, s suspect) Cause {
	c := Cause{
		Effect:   effect,
		Element:  f.Clean(s.Labels[0], 120),
		Selector: f.Clean(s.Selector, 200),
		Property: s.Properties[0],
		Value:    f.Clean(cmp.Or(s.Value, "none"), 200),
		Remark:   f.Clean(cmp.Or(s.Remark, "nothing sets it"), 200),
	}
	for near := s.Near; near != nil; near = near.Near {
		if winner, _, _ := f.declaration(ctx, d, *near); winner != nil && !winner.Rule.ByBrowser {
			c.Place = f.Place(ctx, snapshot.Element{Ref: near.Ref, Document: d}, *winner)
			return c
		}
	}
	if effect != "value" {
		c.Place = f.tagPlace(ctx, d, s.Ref)
	}
	return c
}

// Cause describes a declaration that applies to an element.
func (f *Finder) Cause(ctx context.Context, e snapshot.Element, holder Holder, d Declared) Cause {
	c := Cause{
		Element: f.Clean(
			holder.Labels[min(d.Up, len(holder.Labels)-1)],
			120,
		),
		Selector:  f.Clean(d.Rule.Selector, 200),
		Property:  f.Clean(d.Name, 80),
		Value:     f.Clean(plainValue(d.Value), 200),
		Important: d.Important,
		Place:     f.Place(ctx, e, d),
	}
	for _, condition := range d.Rule.Conditions {
		c.Conditions = append(c.Conditions, f.Clean(condition, 120))
	}
	if d.Rule.Layer != "" {
		c.Conditions = append(c.Conditions, "@layer "+f.Clean(d.Rule.Layer, 60))
	}
	switch {
	case d.Invalid:
		c.Remark = "the browser does not understand it"
	case d.Rule.Selector == "" && d.Rule.ByBrowser:
		c.Remark = "from an attribute"
	case d.Rule.Selector == "":
		c.Selector = "style attribute"
	case d.Up > 0 && !strings.HasPrefix(d.Name, "--"):
		c.Remark = "inherited"
	}
	return c
}
