package explain

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source"
	"sightline/snapshot"
)

// Place is a line of the project. Where there is none, Origin may say where else the thing comes from.
type Place struct {
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
	Origin string `json:"origin,omitzero"`
}

// Suffix is the place as it ends a line of text.
func (p Place) Suffix() string {
	switch {
	case p.Line > 0:
		return fmt.Sprintf("  %s:%d", p.File, p.Line)
	case p.File != "":
		return "  " + p.File
	case p.Origin != "":
		return "  (" + p.Origin + ")"
	}
	return ""
}

// Finder looks up elements' rules and their lines. It keeps what it has read, so make one for each question.
type Finder struct {
	Observer *snapshot.Observer
	Sources  *source.Resolver

	cascades map[int]browser.Cascade
	sheets   map[string]browser.SheetInfo
}

// Cascade gives the rules of an element.
func (f *Finder) Cascade(ctx context.Context, e snapshot.Element) (browser.Cascade, error) {
	if known, ok := f.cascades[e.Ref]; ok {
		return known, nil
	}
	handle, err := e.Document.Element(ctx, "refs.element", e.Ref)
	if err != nil {
		return browser.Cascade{}, err
	}
	cascade, err := handle.Cascade(ctx)
	if err == nil {
		err = expand(ctx, e.Document, cascade)
	}
	if f.cascades == nil {
		f.cascades = map[int]browser.Cascade{}
	}
	if err == nil {
		f.cascades[e.Ref] = cascade
	}
	return cascade, err
}

// expand fills in the longhands of shorthands whose value is a variable or a keyword such as inherit. The protocol gives none for those.
func expand(ctx context.Context, d *browser.Document, cascade browser.Cascade) error {
	var open []*browser.Declaration
	names := []string{}
	for _, rules := range slices.AppendSeq(slices.Clone(cascade.Levels), maps.Values(cascade.Pseudo)) {
		for _, rule := range rules {
			for i, given := range rule.Declarations {
				if len(given.Longhands) == 1 && !strings.HasPrefix(given.Name, "--") && given.Name != "all" {
					open, names = append(open, &rule.Declarations[i]), append(names, given.Name)
				}
			}
		}
	}
	slices.Sort(names)
	var longhands map[string][]string
	err := d.Call(ctx, &longhands, "why.longhandsOfEach", slices.Compact(names))
	for _, declaration := range open {
		if known := longhands[declaration.Name]; len(known) > 0 {
			declaration.Longhands = known
		}
	}
	return err
}

// Place finds where a declaration that applies to an element is written.
func (f *Finder) Place(ctx context.Context, e snapshot.Element, d Declared) Place {
	if d.Rule.ByBrowser && d.Rule.Selector != "" {
		return Place{Origin: "the browser's own styles"}
	}
	id := d.Rule.Sheet.ID()
	if _, read := f.sheets[id]; !read {
		if f.sheets == nil {
			f.sheets = map[string]browser.SheetInfo{}
		}
		f.sheets[id], _ = d.Rule.Sheet.Info(ctx)
	}
	sheet := f.sheets[id]
	if subject, err := f.Sources.Styled(ctx, e, d.Up, d.Rule, sheet); err == nil {
		if site := subject.Declared(d.Rule, d.Declaration, sheet); site.File != "" {
			return Place{File: site.File, Line: site.Line}
		}
	}
	if _, inLibrary, ok := strings.Cut(sheet.DevID, "node_modules/"); ok {
		return Place{Origin: f.Clean(inLibrary, 120)}
	} else if sheet.URL != "" && !sheet.Inline && !sheet.ByScript {
		return Place{Origin: fmt.Sprintf("line %d of %s", d.Line+1, f.Clean(path.Base(scrub.URL(sheet.URL)), 120))}
	}
	return Place{}
}

// Token finds the variable whose new value a tool has written into a declaration. It is for one that is not in a style sheet as it stands.
func (f *Finder) Token(ctx context.Context, e snapshot.Element, d Declared, was string) (string, Place) {
	subject, err := f.Sources.Styled(ctx, e, 0, browser.Rule{Selector: "*"}, browser.SheetInfo{})
	if err != nil || !source.HasUtilities(f.sheets[d.Rule.Sheet.ID()]) {
		return "", Place{}
	}
	name, site := subject.Token(was, d.Value)
	return name, Place{File: site.File, Line: site.Line}
}

// Clean makes the page's text fit to show.
func (f *Finder) Clean(text string, limit int) string {
	return scrub.Names(f.Observer.Hide(text), limit)
}
