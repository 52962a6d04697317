// Package explain says why an element looks as it does, and names the declaration that decides it.
//
// The page finds the properties, and confirms each by switching it off between two frames.
// Package css then finds the declarations that set them.
package explain

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/internal/page/css"
	"sightline/snapshot"
)

const (
	maxCauses     = 8
	maxOverridden = 8
)

// Explanation lists causes, the deciding one first.
type Explanation struct {
	Causes []Cause `json:"causes"`
	// Overridden are the declarations of a property that lost. It is nil when no property was asked about.
	Overridden []Cause         `json:"overridden,omitzero"`
	Incomplete incomplete.List `json:"incomplete,omitempty"`

	lines []string
}

// Text is each finding, with its causes under it.
func (e Explanation) Text() string { return e.Incomplete.After(strings.Join(e.lines, "\n")) }

// add lists a cause, after a word such as "by".
func (e *Explanation) add(word string, c Cause) {
	isKnown := slices.ContainsFunc(e.Causes, func(known Cause) bool {
		sameRule := known.Element == c.Element && known.Selector == c.Selector
		return sameRule && known.Effect == c.Effect && known.Property == c.Property
	})
	if isKnown || len(e.Causes) == maxCauses {
		return
	}
	e.Causes = append(e.Causes, c)
	e.lines = append(e.lines, "  "+word+" "+c.String())
}

// wantsOverridden reports whether a declaration that lost is worth looking up.
func (e *Explanation) wantsOverridden(lost css.Declared) bool {
	if e.Overridden == nil || len(e.Overridden) == maxOverridden || lost.Rule.ByBrowser {
		return false
	}
	selector := scrub.Names(lost.Rule.Selector, valueLength)
	return !slices.ContainsFunc(e.Overridden, func(known Cause) bool {
		return known.Property == lost.Name && known.Selector == selector && known.Value == css.PlainValue(lost.Value)
	})
}

// holder is an element whose rules can be looked up.
type holder struct {
	Ref int  `json:"ref"`
	RTL bool `json:"rtl"`
	// Labels name the element, and then each ancestor.
	Labels []string `json:"labels"`
}

// heldProperties are longhands of an element. The first one that an author has set counts.
type heldProperties struct {
	holder
	Properties []string `json:"properties"`
}

// decide falls back on the first property, which the browser may set, or nothing.
func (h heldProperties) decide(cascade browser.Cascade) css.Decision {
	for _, longhand := range h.Properties {
		if decision := css.Decide(cascade.Levels, longhand, h.RTL); isByAuthor(decision) {
			return decision
		}
	}
	return css.Decide(cascade.Levels, h.Properties[0], h.RTL)
}

func isByAuthor(decision css.Decision) bool {
	return decision.Winner != nil && !decision.Winner.Rule.ByBrowser
}

// suspect is what the page has found to bring an effect about.
type suspect struct {
	heldProperties
	Selector string `json:"selector"`
	Value    string `json:"value"`
	Remark   string `json:"remark"`
	// Near give the line, if none of the properties is declared.
	Near []heldProperties `json:"near"`

	effect   string
	document *browser.Document
}

func (s suspect) element() snapshot.Element {
	return snapshot.Element{Ref: s.Ref, Document: s.document}
}

type finding struct {
	Effect   string    `json:"effect"`
	Summary  string    `json:"summary"`
	Suspects []suspect `json:"suspects"`
}

var jsExamine = snapshot.Func1[question, examination]("why.examine")

type question struct {
	Ref      int    `json:"ref"`
	Property string `json:"property"`
}

type examination struct {
	// Unknown is true when the browser has no such property.
	Unknown  bool      `json:"unknown,omitzero"`
	Label    string    `json:"label,omitzero"`
	Findings []finding `json:"findings,omitzero"`
}

func (f *Finder) examine(ctx context.Context, e snapshot.Element, property string) (examination, error) {
	found, err := jsExamine(ctx, f.Observer, e.Document, question{Ref: e.Ref, Property: property})
	if err != nil {
		return found, err
	}

	if found.Unknown {
		const advice = "%s is not a CSS property; write it as in a style sheet, such as background-color"
		return found, fault.New(fault.Invalid, advice, scrub.Quote(scrub.Clip(property, 60)))
	}
	if len(found.Findings) == 0 {
		return found, fault.New(fault.StaleRef, "%s left the page; take a new snapshot", e)
	}
	return found, nil
}

// Explain says what is wrong with an element, or else why it has its size.
// With a property, it says why that has its value.
func (f *Finder) Explain(ctx context.Context, e snapshot.Element, property string) (Explanation, error) {
	property = strings.TrimSpace(property)
	if !css.IsVariable(property) {
		property = strings.ToLower(property)
	}
	examined, err := f.examine(ctx, e, property)
	if err != nil {
		return Explanation{}, err
	}

	var result Explanation
	if property != "" {
		result.Overridden = []Cause{}
	}
	for _, found := range examined.Findings {
		result.lines = append(result.lines, scrub.Names(examined.Label+" "+found.Summary, 400))
		for _, s := range found.Suspects {
			s.effect = found.Effect
			s.document = e.Document
			if err := f.blame(ctx, &result, s); err != nil {
				return Explanation{}, err
			}
		}
	}

	for _, lost := range result.Overridden {
		result.lines = append(result.lines, "  over "+lost.String())
	}
	result.Incomplete = f.Incomplete
	return result, nil
}

// blame adds the causes that one suspect stands for.
func (f *Finder) blame(ctx context.Context, result *Explanation, s suspect) error {
	cascade, err := f.Cascade(ctx, s.element())
	if err != nil {
		return err
	}

	decision := s.decide(cascade)
	for _, lost := range decision.Beaten {
		if result.wantsOverridden(lost) {
			result.Overridden = append(result.Overridden, f.causeOf(ctx, s, lost))
		}
	}

	if decision.Winner == nil {
		cause, err := f.undeclaredCause(ctx, s)
		if err != nil {
			return err
		}
		result.add("by", cause)
		return nil
	}

	cause := f.causeOf(ctx, s, *decision.Winner)
	cause.Remark = scrub.Names(cmp.Or(s.Remark, cause.Remark), valueLength)
	if decision.Winner.Rule.ByBrowser && s.effect == "invisible" {
		// An attribute hides it, so the tag is the place.
		cause.Place = cmp.Or(f.TagPlace(ctx, s.element()), cause.Place)
	}
	result.add("by", cause)

	for _, variable := range css.Variables(cascade.Levels, *decision.Winner) {
		result.add("with", f.causeOf(ctx, s, variable))
	}
	return nil
}
