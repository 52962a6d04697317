package source

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/inpage"
	"sightline/internal/page/source/markup"
	"sightline/snapshot"
)

const (
	maxUsedAt = 6
	// maxAncestors is how far up an element with no place of its own looks for one.
	maxAncestors = 24
	// itself is the twin that stands for an element, and for none of its siblings.
	itself = -1
)

type relation struct {
	Ref  int `json:"ref"`
	Up   int `json:"up"`
	Twin int `json:"twin"`
}

var (
	jsChain    = inpage.Func2[int, int, markup.Chain]("shape.chain")
	jsRelative = inpage.Func1[relation, browser.Element]("relative.relativeOf")
)

var knownFrameworks = []string{"react", "vue", "svelte", "solid", "angular", "preact", "astro"}

// Subject is an element that is being looked up: the picked Element, or one of its ancestors.
type Subject struct {
	*query
	Element snapshot.Element
	Handle  browser.Element
	// Location is where it was written.
	Location Location

	// up is how far above Element the subject is.
	up    int
	chain markup.Chain
	hints hints
	// tie holds the other places that fit the last verified claim as well.
	tie []Site
}

// shape describes the subject itself.
func (s *Subject) shape() markup.Shape { return s.chain[0] }

// Locate finds where an element was written. Nothing that the page does makes it fail: it gives a reason instead.
func (r *Resolver) Locate(ctx context.Context, e snapshot.Element) (*Subject, error) {
	s, err := r.ask(ctx, e.Document.Tab(), e.Document.URL()).subject(e, 0)
	if err != nil {
		return nil, err
	}

	if s.Location.Line == 0 {
		s.takeAncestorsPlace()
	}
	if s.Location.Line != 0 {
		s.Location.EditAt = s.editAt()
		s.Location.Proves = s.provesProject()
	}
	return s, nil
}

// InProjectOf is a Subject for questions about an element's project, and not about its tag.
func (r *Resolver) InProjectOf(ctx context.Context, e snapshot.Element) *Subject {
	return &Subject{query: r.ask(ctx, e.Document.Tab(), e.Document.URL()), Element: e}
}

// Styled is Locate for a question about a rule of an element, or of an ancestor some levels up.
// It looks for the tag only where the rule may have been written in that.
func (r *Resolver) Styled(
	ctx context.Context,
	e snapshot.Element,
	up int,
	rule browser.Rule,
	sheet browser.SheetInfo,
) (*Subject, error) {
	s := r.InProjectOf(ctx, e)
	if rule.Selector == "" || sheet.ByScript || HasUtilities(sheet) {
		return s.subject(e, up)
	}
	return s, nil
}

// subject looks up an element, or its ancestor some levels up.
func (q *query) subject(e snapshot.Element, up int) (*Subject, error) {
	own := *q
	own.claimsSeen = claimsSeen{}
	s := &Subject{query: &own, Element: e, up: up}
	if err := s.describe(); err != nil {
		return nil, err
	}

	s.Location = s.locate()
	if s.Location.Confidence == Ambiguous {
		s.Location = s.settleByColumn(s.Location)
	}
	if slices.Contains(knownFrameworks, s.hints.Framework) {
		s.Location.Framework = s.hints.Framework
	}
	if s.Location.File != "" {
		s.Location.Component = cmp.Or(s.Location.Component, safeName(s.hints.Component))
	}
	return s, nil
}

// describe asks the page what the subject looks like, and what its framework says of it.
func (s *Subject) describe() (err error) {
	s.Handle, err = s.relative(0, itself)
	if err != nil {
		return err
	}
	s.chain, err = jsChain(s.ctx, s.Element.Document, s.Element.Ref, s.up)
	if err != nil {
		return err
	}
	if len(s.chain) == 0 {
		return browser.ErrGone
	}

	raw, err := s.Handle.Hints(s.ctx)
	if errors.Is(err, browser.ErrNoHints) || !s.could("what the framework knows of the element", err) {
		return nil
	}
	// The page can spoil its hints, and then has none.
	if json.Unmarshal(raw.JSON, &s.hints, jsontext.AllowInvalidUTF8(true)) == nil {
		s.hints.places = raw.Places
	}
	return nil
}

// relative is the subject's ancestor some levels up, or one of the siblings that have the same tag as that.
func (s *Subject) relative(levels, twin int) (browser.Element, error) {
	return jsRelative(s.ctx, s.Element.Document, relation{Ref: s.Element.Ref, Up: s.up + levels, Twin: twin})
}

// takeAncestorsPlace gives an element that has no line the place of the nearest ancestor that has one.
func (s *Subject) takeAncestorsPlace() {
	for up := 1; up < min(len(s.chain), maxAncestors); up++ {
		above, err := s.subject(s.Element, up)
		if !s.could("the element's ancestors", err) {
			return
		}
		found := above.Location
		if found.Line == 0 {
			continue
		}

		// The file that holds the element's own tag says more than a line of another file.
		if s.Location.File != "" && s.Location.File != found.File && !s.hints.Foreign {
			return
		}
		found.Confidence = Ancestor
		found.Reason = s.Location.Reason
		s.Location = found
		return
	}
}

func (s *Subject) locate() Location {
	claimed, isOwnTag := s.byClaims()
	if isOwnTag {
		return claimed
	}

	// With no file of its own in the project, it is a library's element, and the use of that library is its place.
	ownFile := s.componentFile()
	if claimed.Line != 0 && ownFile == nil {
		if s.hints.Foreign {
			claimed.Confidence = Ancestor
		} else if s.named != nil && claimed.Confidence == Exact {
			claimed.Confidence = Matched // the app's own code may have made it, in a callback
		}
		return claimed
	}

	found, ok := s.unaided()
	if !ok {
		return s.withoutLine(ownFile)
	}
	if claimed.Line != 0 {
		found.UsedAt = slices.Concat([]Site{claimed.Site}, claimed.UsedAt)
	}
	return found
}

// withoutLine says why no line was found.
func (s *Subject) withoutLine(ownFile *file) Location {
	switch {
	case ownFile != nil && !s.hints.Production:
		return Location{Site: ownFile.site(), Confidence: FileOnly, Via: "component", Reason: noLine}
	case s.outside && !s.hints.Production:
		return Location{Reason: outsideProject}
	case s.unusable:
		return Location{Reason: noLine}
	case s.hints.Production:
		return Location{Reason: productionBuild}
	case s.hints.Framework == "" && s.named == nil:
		return Location{Reason: noFramework}
	}
	return Location{Reason: noLine}
}

// unaided finds an element that the framework makes no claim about.
func (s *Subject) unaided() (Location, bool) {
	stack, err := s.Handle.CreationStack(s.ctx)
	if !s.could("the code that made the element", err) {
		return Location{}, false
	}

	madeByParser := len(stack) == 0 && s.componentFile() == nil
	if madeByParser || s.hints.ServerMade {
		found, ok := s.fromServer()
		if ok || !s.hints.Production {
			return found, ok
		}
	} else if found, ok := s.byCreation(stack); ok {
		return found, true
	}

	if found, ok := s.byMatching(stack); ok {
		return found, true
	}
	// A script may have inserted what a server rendered, as Turbo and htmx do.
	if s.hints.Framework == "" || s.hints.Framework == "astro" {
		return s.searchIn(s.projectFiles(s.templateKinds()), strongEvidence)
	}
	return Location{}, false
}

// componentFile is the project's file that holds the element's own tag, as far as the framework tells.
func (s *Subject) componentFile() *file {
	if s.hints.File != "" {
		return s.openNamed(s.hints.File)
	}
	return s.named
}
