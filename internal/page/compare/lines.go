package compare

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/explain"
	"sightline/internal/page/source/cssfile"
	"sightline/snapshot"
)

// maxAsked is how many of an edited rule's elements are asked whether it wins on them.
const maxAsked = 6

type handle struct {
	snapshot.Receipt
	Ref      int    `json:"ref"`
	RTL      bool   `json:"rtl"`
	Selector string `json:"selector"`
	element  snapshot.Element
}

func (c *comparison) handleOf(ctx context.Context, i int, inner string) (h handle, ok bool) {
	n := &c.after.Nodes[i]
	err := c.Observer.Call(ctx, n.document, &h, "render.refAt", snapshot.Args{"index": n.index, "inner": inner})
	h.element = snapshot.Element{Ref: h.Ref, Document: n.document}
	return h, err == nil && h.Ref != 0
}

// describe gives a cause its line, and makes its text fit to show. It is false for an edit that loses on its elements.
func (c *comparison) describe(ctx context.Context, found *cause) (wins bool) {
	wins = true
	first := found.elements[0]
	switch {
	case found.edit != nil:
		wins = c.placeEdit(ctx, found)
	case found.Kind == "removed":
		found.From = c.before.textOf(found.gone[0])
	case found.Kind == "added":
		found.To = c.after.textOf(first)
	case found.onlyIfFelt:
		first = found.felt[0]
	}
	if found.edit == nil {
		c.placeElement(ctx, found, first)
	}
	if found.Kind == "text" {
		found.From, found.To = aroundDifference(found.From, found.To)
	}
	clean := c.Clean
	if found.Kind == "text" || found.Kind == "added" || found.Kind == "removed" {
		clean = func(text string, limit int) string { return scrub.Untrusted(c.Observer.Hide(text), limit) }
	}
	found.Selector, found.Property, found.From, found.To = c.Clean(
		found.Selector,
		120,
	), c.Clean(
		found.Property,
		80,
	), clean(
		found.From,
		120,
	), clean(
		found.To,
		120,
	)
	return wins
}

// aroundDifference drops the start that two long texts share.
func aroundDifference(a, b string) (string, string) {
	const lead = 30
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if from := strings.LastIndexByte(a[:max(same-lead, 0)], ' '); from > 0 && max(len(a), len(b)) > 100 {
		return "…" + a[from:], "…" + b[from:]
	}
	return a, b
}

func (c *comparison) placeElement(ctx context.Context, found *cause, i int) {
	h, ok := c.handleOf(ctx, i, "")
	if !ok {
		return
	}
	if found.Kind == "style" {
		cascade, _ := c.Cascade(ctx, h.element)
		for _, rules := range cascade.Levels[:min(len(cascade.Levels), 1)] {
			all := explain.Contest(rules, found.longhands[0], h.RTL)
			// With a class taken away, what wins now is some general rule, and the edit was at the tag.
			if was, is := c.nodes(
				i,
			); len(all) > 0 && !all[0].Rule.ByBrowser &&
				(was.Class == is.Class || isNewlyMatched(all[0].Rule, was)) {
				found.Place = c.Place(ctx, h.element, all[0])
			}
		}
	}
	if found.File != "" {
		return
	}
	if subject, err := c.Sources.Locate(ctx, h.element); err == nil {
		words := []string{found.To}
		if found.Kind == "text" {
			words = append(words, strings.TrimSuffix(scrub.Clip(found.To, 30), "…"))
		}
		if site := subject.Location.Lead(); found.Kind == "text" || found.Kind == "attribute" {
			site = subject.WordSite(words...)
			found.Place = explain.Place{File: site.File, Line: site.Line}
		} else if site.File != "" {
			found.Place = explain.Place{File: site.File, Line: site.Line}
		}
	}
}

// isNewlyMatched reports a rule that names none of the classes that an element had. Such a rule may be new to it.
func isNewlyMatched(rule browser.Rule, was *node) bool {
	selector := strings.ReplaceAll(rule.Selector, `\`, "")
	return selector == "" ||
		strings.Contains(selector, ".") &&
			!slices.ContainsFunc(
				strings.Fields(was.Class),
				func(class string) bool { return strings.HasSuffix(selector, "."+class) },
			)
}

func (c *comparison) placeEdit(ctx context.Context, found *cause) (wins bool) {
	matched := found.elements
	if len(found.felt) > 0 && strings.HasPrefix(found.Property, "--") {
		matched = found.felt
	}
	lost := false
	for _, i := range matched[:min(len(matched), maxAsked)] {
		h, ok := c.handleOf(ctx, i, found.rule.Plain)
		if !ok {
			continue
		}
		cascade, _ := c.Cascade(ctx, h.element)
		lists := slices.Clone(cascade.Levels[:min(len(cascade.Levels), 1)])
		for _, pseudo := range found.rule.Pseudos {
			lists = append(lists, cascade.Pseudo[pseudo])
		}
		d, isWinner := editAmong(lists, found, h.RTL)
		if d == nil {
			// The browser does not list the rules of some pseudo-elements, so the project's files are searched.
			selector, _, _ := strings.Cut(found.written, ", ")
			d = &explain.Declared{
				Rule:        browser.Rule{Selector: selector},
				Declaration: browser.Declaration{Name: found.Property, Value: found.To},
			}
			d.Rule.Declarations = []browser.Declaration{d.Declaration}
		}
		if lost = !isWinner; found.File == "" || isWinner {
			found.Place, found.Selector = c.Place(ctx, h.element, *d), cssfile.Normalize(d.Rule.Selector)
			if values, ok := found.edit.Values[d.Name]; ok && values[0] != values[1] &&
				(values[0] != "" || found.From == "") &&
				found.To != "" {
				found.Property, found.From, found.To = d.Name, values[0], values[1]
			}
		}
		if found.To != "" && (!strings.HasPrefix(d.Name, "--") || strings.HasPrefix(d.Name, "--tw-")) {
			if name, place := c.Token(ctx, h.element, *d, found.From); name != "" {
				found.Place, found.Property, found.Selector = place, name, ":root"
			}
		}
		if isWinner {
			break
		}
	}
	if was, is := c.styles(found.elements[0]); len(found.rule.Pseudos) == 0 {
		name := explain.Physical(found.edit.Longhands[0], false)
		found.From, found.To = cmp.Or(found.From, was[name]), cmp.Or(found.To, is[name])
	}
	return !lost || len(matched) > maxAsked
}

// editAmong finds an edited declaration among the rules that match. One that was taken out has the place of its rule.
func editAmong(lists [][]browser.Rule, found *cause, rtl bool) (d *explain.Declared, wins bool) {
	bare := strings.NewReplacer(" ", "", "*", "")
	spell := func(selector string) string { return bare.Replace(strings.ToLower(cssfile.Normalize(selector))) }
	isEdited := func(rule browser.Rule) bool {
		return !rule.ByBrowser &&
			(spell(rule.Selectors) == spell(found.written) || spell(rule.Selector) == spell(found.written))
	}
	var fallback *explain.Declared
	for _, rules := range slices.Backward(lists) {
		if found.To == "" {
			if at := slices.IndexFunc(rules, isEdited); at >= 0 {
				return &explain.Declared{
					Rule:        rules[at],
					Declaration: browser.Declaration{Line: rules[at].Line, Column: rules[at].Column},
				}, true
			}
			continue
		}
		for _, longhand := range found.edit.Longhands {
			all := explain.Contest(rules, longhand, rtl)
			at := slices.IndexFunc(all, func(d explain.Declared) bool { return isEdited(d.Rule) })
			if at == 0 {
				return &all[0], true
			} else if at > 0 {
				d = &all[at]
			} else if len(all) > 0 && !all[0].Rule.ByBrowser && fallback == nil && len(found.rule.Pseudos) == 0 {
				fallback = &all[0] // the browser may spell a selector otherwise than its file does
			}
		}
	}
	return cmp.Or(d, fallback), d == nil
}
