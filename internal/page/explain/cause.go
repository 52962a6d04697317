package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/page/css"
	"sightline/snapshot"
)

// Cause is one declaration behind an effect.
type Cause struct {
	// Effect is invisible, clipped, covered, overflowing, size or value.
	Effect string `json:"effect"`
	// Element is the one that the declaration applies to, and Selector that of its rule.
	// With no rule, Selector selects the element.
	Element   string `json:"element"`
	Selector  string `json:"selector"`
	Property  string `json:"property"`
	Value     string `json:"value"`
	Important bool   `json:"important,omitzero"`
	// Conditions are the at-rules around it.
	Conditions []string `json:"conditions,omitzero"`
	Remark     string   `json:"remark,omitzero"`
	css.Place
}

func (c Cause) String() string {
	declaration := c.Property + ": " + c.Value
	if c.Important {
		declaration += " !important"
	}
	text := fmt.Sprintf("%s { %s }", c.Element, declaration)

	around := c.Conditions
	if c.Selector != "" && !strings.HasSuffix(c.Element, c.Selector) {
		around = slices.Concat([]string{"rule " + c.Selector}, c.Conditions)
	}
	if len(around) > 0 {
		text += " in " + strings.Join(around, ", ")
	}

	if c.Remark != "" {
		text += ": " + c.Remark
	}
	return text + c.Suffix()
}

// causeOf describes a declaration that applies to a suspect's element.
func (f *Finder) causeOf(ctx context.Context, s suspect, d css.Declared) Cause {
	c := Cause{
		Effect:    s.effect,
		Element:   scrub.Names(s.Labels[min(d.Up, len(s.Labels)-1)], labelLength),
		Selector:  scrub.Names(d.Rule.Selector, valueLength),
		Property:  scrub.Names(d.Name, nameLength),
		Value:     scrub.Names(css.PlainValue(d.Value), valueLength),
		Important: d.Important,
		Place:     f.Place(ctx, s.element(), d),
	}

	for _, condition := range d.Rule.Conditions {
		c.Conditions = append(c.Conditions, scrub.Names(condition, labelLength))
	}
	if d.Rule.Layer != "" {
		c.Conditions = append(c.Conditions, "@layer "+scrub.Names(d.Rule.Layer, nameLength))
	}

	switch {
	case d.Invalid:
		c.Remark = "the browser does not understand it"
	case d.Rule.Selector == "" && d.Rule.ByBrowser:
		c.Remark = "from an attribute"
	case d.Rule.Selector == "":
		c.Selector = "style attribute"
	case d.Up > 0 && !css.IsVariable(d.Name):
		c.Remark = "inherited"
	}
	return c
}

// undeclaredCause is the cause for a property that nothing sets. Its line is the one at which to set it.
func (f *Finder) undeclaredCause(ctx context.Context, s suspect) (Cause, error) {
	c := Cause{
		Effect:   s.effect,
		Element:  scrub.Names(s.Labels[0], labelLength),
		Selector: scrub.Names(s.Selector, valueLength),
		Property: s.Properties[0],
		Value:    scrub.Names(cmp.Or(s.Value, "none"), valueLength),
		Remark:   scrub.Names(cmp.Or(s.Remark, "nothing sets it"), valueLength),
	}

	for _, near := range s.Near {
		e := snapshot.Element{Ref: near.Ref, Document: s.document}
		cascade, err := f.Cascade(ctx, e)
		if err != nil {
			return Cause{}, err
		}
		if decision := near.decide(cascade); isByAuthor(decision) {
			c.Place = f.Place(ctx, e, *decision.Winner)
			return c, nil
		}
	}

	if s.effect != "value" {
		c.Place = f.TagPlace(ctx, s.element())
	}
	return c, nil
}
