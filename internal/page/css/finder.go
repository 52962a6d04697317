package css

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/internal/page/source"
	"sightline/snapshot"
)

var (
	jsHandle          = inpage.Func1[int, browser.Element]("refs.element")
	jsLonghandsOfEach = inpage.Func1[[]string, map[string][]string]("longhands.longhandsOfEach")
)

// Place is a line of the project. Where there is none, Origin may say where else the thing comes from.
type Place struct {
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
	Origin string `json:"origin,omitzero"`
}

// PlaceOf is a site without its column.
func PlaceOf(site source.Site) Place { return Place{File: site.File, Line: site.Line} }

func (p Place) String() string {
	switch {
	case p.Line > 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	case p.File != "":
		return p.File
	case p.Origin != "":
		return "(" + p.Origin + ")"
	}
	return ""
}

// Suffix is the place as it ends a line of text.
func (p Place) Suffix() string {
	if p == (Place{}) {
		return ""
	}
	return "  " + p.String()
}

// Finder looks up elements' rules and their lines. It keeps what it has read, so make one for each question.
type Finder struct {
	Sources *source.Resolver
	// Incomplete names what it could not read, and so could give no line for.
	Incomplete incomplete.List

	cascades map[int]browser.Cascade
	sheets   map[string]browser.SheetInfo
}

// NewFinder returns a Finder that has read nothing.
func NewFinder(sources *source.Resolver) *Finder {
	return &Finder{Sources: sources, cascades: map[int]browser.Cascade{}, sheets: map[string]browser.SheetInfo{}}
}

// Cascade gives the rules of an element, and of its ancestors and pseudo-elements.
func (f *Finder) Cascade(ctx context.Context, e snapshot.Element) (browser.Cascade, error) {
	if known, ok := f.cascades[e.Ref]; ok {
		return known, nil
	}

	handle, err := jsHandle(ctx, e.Document, e.Ref)
	if err != nil {
		return browser.Cascade{}, err
	}
	cascade, err := handle.Cascade(ctx)
	if err != nil {
		return browser.Cascade{}, err
	}
	lists := slices.AppendSeq(slices.Clone(cascade.Levels), maps.Values(cascade.Pseudo))
	if err := fillInLonghands(ctx, e.Document, slices.Concat(lists...)); err != nil {
		return browser.Cascade{}, err
	}

	f.cascades[e.Ref] = cascade
	return cascade, nil
}

// fillInLonghands asks the page about shorthands whose value is a variable, or a keyword such as inherit.
// The protocol gives no longhands for those.
func fillInLonghands(ctx context.Context, document *browser.Document, rules []browser.Rule) error {
	byName := map[string][]*browser.Declaration{}
	for _, rule := range rules {
		for i, d := range rule.Declarations {
			mayBeShorthand := len(d.Longhands) == 1 && !IsVariable(d.Name) && d.Name != "all"
			if mayBeShorthand {
				byName[d.Name] = append(byName[d.Name], &rule.Declarations[i])
			}
		}
	}
	if len(byName) == 0 {
		return nil
	}

	longhands, err := jsLonghandsOfEach(ctx, document, slices.Sorted(maps.Keys(byName)))
	if err != nil {
		return err
	}
	for name, known := range longhands {
		if len(known) == 0 {
			continue
		}
		for _, d := range byName[name] {
			d.Longhands = known
		}
	}
	return nil
}

// sheetOf reads a rule's sheet once. That of a style attribute is empty.
func (f *Finder) sheetOf(ctx context.Context, rule browser.Rule) browser.SheetInfo {
	id := rule.Sheet.ID()
	if known, ok := f.sheets[id]; ok {
		return known
	}

	sheet, err := rule.Sheet.Info(ctx)
	if err != nil {
		f.Incomplete.Add("a style sheet could not be read, so the lines of its rules may be missing: %v", err)
	}
	f.sheets[id] = sheet
	return sheet
}

// Place finds where a declaration that applies to an element is written.
func (f *Finder) Place(ctx context.Context, e snapshot.Element, d Declared) Place {
	if d.Rule.ByBrowser && d.Rule.Selector != "" {
		return Place{Origin: "the browser's own styles"}
	}

	sheet := f.sheetOf(ctx, d.Rule)
	subject, err := f.Sources.Styled(ctx, e, d.Up, d.Rule, sheet)
	if err != nil {
		f.Incomplete.Add("the line of a declaration could not be looked up: %v", err)
		return originOf(d, sheet)
	}

	site := subject.Declared(d.Rule, d.Declaration, sheet)
	f.Incomplete.Merge(subject.Incomplete())
	if site.File == "" {
		return originOf(d, sheet)
	}
	return PlaceOf(site)
}

// originOf says where a declaration comes from that no file of the project holds.
func originOf(d Declared, sheet browser.SheetInfo) Place {
	const maxLength = 120

	if _, inLibrary, ok := strings.Cut(sheet.DevID, "node_modules/"); ok {
		return Place{Origin: scrub.Names(inLibrary, maxLength)}
	}
	if sheet.URL == "" || sheet.Inline || sheet.ByScript {
		return Place{}
	}
	name := scrub.Names(path.Base(scrub.URL(sheet.URL)), maxLength)
	return Place{Origin: fmt.Sprintf("line %d of %s", d.Line+1, name)}
}

// TagPlace is the line of an element's own tag.
func (f *Finder) TagPlace(ctx context.Context, e snapshot.Element) Place {
	subject, err := f.Sources.Locate(ctx, e)
	if err != nil {
		f.Incomplete.Add("the line of an element could not be looked up: %v", err)
		return Place{}
	}
	f.Incomplete.Merge(subject.Incomplete())
	return PlaceOf(subject.Location.Site)
}

// Token finds the variable whose new value a tool has written into a utility class, and its line.
// The name is empty if there is none.
func (f *Finder) Token(ctx context.Context, e snapshot.Element, d Declared, was string) (string, Place) {
	if !source.HasUtilities(f.sheetOf(ctx, d.Rule)) {
		return "", Place{}
	}
	name, site := f.Sources.InProjectOf(ctx, e).Token(was, d.Value)
	return name, PlaceOf(site)
}
