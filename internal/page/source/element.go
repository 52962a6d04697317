package source

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source/markup"
	"sightline/snapshot"
)

const (
	maxUsedAt = 6
	// maxAncestors is how far up an element with no place of its own looks for one.
	maxAncestors = 24
)

// hints mirrors hints.js.
type hints struct {
	Framework  string   `json:"framework"`
	Production bool     `json:"production"`
	ServerMade bool     `json:"serverMade"`
	Foreign    bool     `json:"foreign"`
	Keys       []string `json:"keys"`
	Component  string   `json:"component"`
	File       string   `json:"file"`
	Sites      []claim  `json:"sites"`
	Instance   *struct {
		Name  string      `json:"name"`
		Props [][2]string `json:"props"`
		State [][2]string `json:"state"`
	} `json:"instance"`
	Handlers []struct {
		Event string `json:"event"`
		Place int    `json:"place"`
	} `json:"handlers"`

	places [][]browser.CallSite
}

type claim struct {
	Via       string   `json:"via"`
	Stacks    []int    `json:"stacks"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	Component string   `json:"component"`
	Call      bool     `json:"call"`
	Up        int      `json:"up"`
	Peers     []peer   `json:"peers"`
	Names     []string `json:"names"`
	Values    []string `json:"values"`
}

func (h hints) stack(index int) []browser.CallSite {
	if index < 0 || index >= len(h.places) {
		return nil
	}
	return h.places[index]
}

var identifier = regexp.MustCompile(`^[\pL_$][\pL\pN_$.()-]*$`)

// plain keeps a name from the page only if it looks like one.
func plain(name string) string {
	if len([]rune(name)) > 80 || !identifier.MatchString(name) {
		return ""
	}
	return scrub.Tokens(name)
}

// Subject is an element that is being looked up.
type Subject struct {
	*query
	element snapshot.Element
	handle  browser.Element
	chain   markup.Chain
	hints   hints
	// tie holds the other places that fit the last verified claim as well.
	tie []Site
	// up is how far above the picked element this one is.
	up int
	// Location is where it was written.
	Location Location
}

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
		s.Location.EditAt, s.Location.Proves = s.editAt(), s.provesProject()
	}
	return s, nil
}

// Styled is Locate for a question about a rule of an element, or of an ancestor some levels up. It looks no further than that needs.
func (r *Resolver) Styled(
	ctx context.Context,
	e snapshot.Element,
	up int,
	rule browser.Rule,
	sheet browser.SheetInfo,
) (*Subject, error) {
	q := r.ask(ctx, e.Document.Tab(), e.Document.URL())
	if rule.Selector != "" && !sheet.ByScript && !HasUtilities(sheet) {
		return &Subject{query: q, element: e, up: up}, nil
	}
	return q.subject(e, up)
}

// subject looks up an element, or its ancestor some levels up.
func (q *query) subject(e snapshot.Element, up int) (*Subject, error) {
	own := *q
	own.named, own.outside, own.unusable = nil, false, false
	s := &Subject{query: &own, element: e, up: up}
	var err error
	s.handle, err = e.Document.Element(q.ctx, "shape.relative", e.Ref, up, -1)
	if err == nil {
		err = e.Document.Call(q.ctx, &s.chain, "shape.chain", e.Ref, up)
	}
	if err != nil || len(s.chain) == 0 {
		return nil, cmp.Or[error](err, browser.ErrGone)
	}
	if raw, err := s.handle.Hints(
		q.ctx,
	); err == nil &&
		json.Unmarshal(raw.JSON, &s.hints, jsontext.AllowInvalidUTF8(true)) == nil {
		s.hints.places = raw.Places
	}
	s.Location = s.locate()
	if s.Location.Confidence == Ambiguous {
		s.Location = s.settleByColumn(s.Location)
	}
	if slices.Contains([]string{"react", "vue", "svelte", "solid", "angular", "preact", "astro"}, s.hints.Framework) {
		s.Location.Framework = s.hints.Framework
	}
	if s.Location.File != "" {
		s.Location.Component = cmp.Or(s.Location.Component, plain(s.hints.Component))
	}
	return s, nil
}

// takeAncestorsPlace gives an element that has no line the place of the nearest ancestor that has one.
func (s *Subject) takeAncestorsPlace() {
	for up := 1; up < min(len(s.chain), maxAncestors) && s.ctx.Err() == nil; up++ {
		above, err := s.subject(s.element, up)
		if err != nil {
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
		found.Confidence, found.Reason = Ancestor, s.Location.Reason
		s.Location = found
		return
	}
}

func (s *Subject) locate() Location {
	claimed, own := s.byClaims()
	if own {
		return claimed
	}
	// The element's own place is in the project, but the page's word for it did not hold.
	ownFile := s.componentFile()
	if claimed.Line != 0 && ownFile == nil {
		if s.hints.Foreign {
			claimed.Confidence = Ancestor
		} else if s.named != nil && claimed.Confidence == Exact {
			claimed.Confidence = Matched // the app's own code may have made it, in a callback
		}
		return claimed
	}
	if found, ok := s.unaided(); ok {
		if claimed.Line != 0 {
			found.UsedAt = append([]Site{claimed.Site}, claimed.UsedAt...)
		}
		return found
	}
	switch {
	case ownFile != nil && !s.hints.Production:
		return Location{
			Site:       Site{File: scrub.Line(ownFile.name, 500)},
			Confidence: FileOnly,
			Via:        "component",
			Reason:     noLine,
		}
	case s.outside && !s.hints.Production:
		return Location{Reason: outsideProject}
	case s.hints.Production && !s.unusable:
		return Location{Reason: productionBuild}
	case s.hints.Framework == "" && !s.unusable && s.named == nil:
		return Location{Reason: noFramework}
	}
	return Location{Reason: noLine}
}

// unaided finds an element that the framework makes no claim about.
func (s *Subject) unaided() (Location, bool) {
	stack, err := s.handle.CreationStack(s.ctx)
	if err != nil {
		return Location{}, false
	}
	// The parser made it, or a framework took it over from a server.
	if len(stack) == 0 && s.componentFile() == nil || s.hints.ServerMade {
		if found, ok := s.fromServer(); ok || !s.hints.Production {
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
		f, _ := s.open(pathOf(s.hints.File, ""), nil)
		return f
	}
	return s.named
}

func certainty(f *file) string {
	if f.onDisk {
		return Exact
	}
	return Matched
}
