package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/internal/page/css"
	"sightline/snapshot"
)

var (
	jsInspect = snapshot.Func1[tryout, inspection]("tryout.inspect")
	jsPut     = inpage.Func1[tryout, []effect]("tryout.put")
	jsReset   = inpage.Func1[int, int]("tryout.reset")
)

type tryout struct {
	Ref          int               `json:"ref"`
	Declarations []css.Declaration `json:"declarations"`
	Text         *string           `json:"text"`
}

// effect is what a tried declaration came to.
type effect struct {
	To string `json:"to"`
	// Inactive says why the property does nothing on the element, if it does not.
	Inactive string `json:"inactive"`
}

// Tried is what one declaration did.
type Tried struct {
	Property string `json:"property"`
	Value    string `json:"value"`
	From     string `json:"from"`
	To       string `json:"to"`
	Applied  bool   `json:"applied"`
	// Reason says why it had no effect.
	Reason string `json:"reason,omitzero"`
	// Place is the declaration to edit or, if Add is set, a rule to add it to.
	css.Place
	Add bool `json:"add,omitzero"`
}

func (t Tried) String() string {
	text := fmt.Sprintf("%s: %s took effect (was %s)", t.Property, t.Value, t.From)
	if !t.Applied {
		text = fmt.Sprintf("%s: %s has no effect, as %s", t.Property, t.Value, t.Reason)
	}

	switch {
	case t.File == "":
		return text
	case t.Add:
		return text + "; add it at " + t.Place.String()
	}
	return text + "; edit " + t.Place.String()
}

// standing is how an element stands to one declaration, before that is tried.
type standing struct {
	Valid     bool     `json:"valid"`
	Longhands []string `json:"longhands"`
	From      string   `json:"from"`
	// Holds is true when the declaration would change nothing.
	Holds bool `json:"holds"`
}

type inspection struct {
	Holder holder     `json:"holder"`
	Text   string     `json:"text"`
	Each   []standing `json:"each"`
}

func (f *Finder) inspect(ctx context.Context, e snapshot.Element, wanted css.Declarations) (inspection, error) {
	found, err := jsInspect(ctx, f.Observer, e.Document, tryout{Ref: e.Ref, Declarations: wanted})
	if err != nil {
		return found, err
	}

	for i, d := range found.Each {
		if !d.Valid {
			quoted := scrub.Quote(scrub.Clip(wanted[i].String(), labelLength))
			return found, fault.New(fault.Invalid, "the browser does not understand %s; nothing was changed", quoted)
		}
	}
	return found, nil
}

// Try lays declarations, and words if they are given, over an element until Reset.
func (f *Finder) Try(ctx context.Context, e snapshot.Element, wanted css.Declarations, text *string) ([]Tried, error) {
	before, err := f.inspect(ctx, e, wanted)
	if err != nil {
		return nil, err
	}
	if text != nil && before.Text == "" {
		return nil, fault.New(fault.NotActionable, "%s has no text to replace", e)
	}

	cascade, err := f.Cascade(ctx, e)
	if err != nil {
		return nil, err
	}
	effects, err := jsPut(ctx, e.Document, tryout{Ref: e.Ref, Declarations: wanted, Text: text})
	if err != nil {
		return nil, err
	}

	all := make([]Tried, len(effects))
	for i, now := range effects {
		was := before.Each[i]
		tried := describeTried(wanted[i], was, now)
		tried.Place = f.winnersPlace(ctx, e, cascade.Levels[0], was.Longhands, before.Holder.RTL)
		if tried.File == "" {
			tried.Place = f.placeToAdd(ctx, e, cascade.Levels[0])
			tried.Add = true
		}
		all[i] = tried
	}
	return all, nil
}

func describeTried(d css.Declaration, was standing, now effect) Tried {
	tried := Tried{
		Property: d.Property,
		Value:    scrub.Line(d.Value, valueLength),
		From:     scrub.Names(was.From, valueLength),
		To:       scrub.Names(now.To, valueLength),
		Reason:   now.Inactive,
	}
	if tried.Reason == "" && now.To == was.From {
		tried.Reason = "the value stays " + tried.To
	}
	tried.Applied = tried.Reason == ""
	return tried
}

// winnersPlace is the line of the author's declaration that wins now. A reset for all elements is not one to edit.
func (f *Finder) winnersPlace(
	ctx context.Context,
	e snapshot.Element,
	rules []browser.Rule,
	longhands []string,
	rtl bool,
) css.Place {
	for _, longhand := range longhands {
		all := css.Contest(rules, longhand, rtl)
		if len(all) == 0 {
			continue
		}
		winner := all[0]
		if !winner.Rule.ByBrowser && !strings.HasPrefix(winner.Rule.Selector, "*") {
			return f.Place(ctx, e, winner)
		}
	}
	return css.Place{}
}

// placeToAdd is the element's strongest rule for a class or an id, if that is the project's, or else its tag.
func (f *Finder) placeToAdd(ctx context.Context, e snapshot.Element, rules []browser.Rule) css.Place {
	for _, rule := range slices.Backward(rules) {
		isAuthors := !rule.ByBrowser && !css.IsTried(rule)
		if !isAuthors || len(rule.Declarations) == 0 || !strings.ContainsAny(rule.Selector, ".#") {
			continue
		}
		place := f.Place(ctx, e, css.Declared{Rule: rule, Declaration: rule.Declarations[0]})
		if place.File != "" {
			return place
		}
		break
	}
	return f.TagPlace(ctx, e)
}

// Reset takes back what was tried on an element, or with ref 0 in all of a document. It counts the elements.
func Reset(ctx context.Context, document *browser.Document, ref int) (int, error) {
	return jsReset(ctx, document, ref)
}

// Unmet lists the wanted declarations and words that an element does not have.
func (f *Finder) Unmet(
	ctx context.Context,
	e snapshot.Element,
	wanted css.Declarations,
	text *string,
) ([]string, error) {
	now, err := f.inspect(ctx, e, wanted)
	if err != nil {
		return nil, err
	}

	var unmet []string
	for i, d := range now.Each {
		if d.Holds {
			continue
		}
		is := scrub.Names(d.From, labelLength)
		shouldBe := scrub.Line(wanted[i].Value, labelLength)
		unmet = append(unmet, fmt.Sprintf("%s is %s, not %s", wanted[i].Property, is, shouldBe))
	}

	if text != nil && now.Text != scrub.Flatten(*text) {
		is := scrub.Quote(scrub.Names(now.Text, labelLength))
		shouldBe := scrub.Quote(scrub.Line(*text, labelLength))
		unmet = append(unmet, fmt.Sprintf("the text is %s, not %s", is, shouldBe))
	}
	return unmet, nil
}
