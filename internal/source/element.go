package source

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/scrub"
	"sightline/internal/source/markup"
	"sightline/snapshot"
)

const mostUsedAt = 6

// hints mirrors hints.js.
type hints struct {
	Framework  string  `json:"framework"`
	Production bool    `json:"production"`
	Component  string  `json:"component"`
	File       string  `json:"file"`
	Sites      []claim `json:"sites"`
	Handlers   []struct {
		Event string `json:"event"`
		Place int    `json:"place"`
	} `json:"handlers"`

	places [][]browser.CallSite
}

type claim struct {
	Via       string `json:"via"`
	Stacks    []int  `json:"stacks"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	Component string `json:"component"`
	Call      bool   `json:"call"`
}

func (h hints) stack(index int) []browser.CallSite {
	if index < 0 || index >= len(h.places) {
		return nil
	}
	return h.places[index]
}

var identifier = regexp.MustCompile(`^[\pL_$][\pL\pN_$.()-]{0,79}$`)

// plain keeps a name from the page only if it looks like one.
func plain(name string) string {
	if !identifier.MatchString(name) {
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
	// Location is where it was written.
	Location Location
}

// Locate finds where an element was written. Nothing that the page does makes it fail: it gives a reason instead.
func (r *Resolver) Locate(ctx context.Context, e snapshot.Element) (*Subject, error) {
	s := &Subject{query: r.ask(ctx, e.Document.Tab(), e.Document.URL()), element: e}
	var err error
	if s.handle, err = e.Document.Element(ctx, "refs.element", e.Ref); err == nil {
		err = e.Document.Call(ctx, &s.chain, "shape.chain", e.Ref)
	}
	if err != nil || len(s.chain) == 0 {
		return nil, cmp.Or[error](err, browser.ErrGone)
	}
	if raw, err := s.handle.Hints(ctx); err == nil && json.Unmarshal(raw.JSON, &s.hints, jsontext.AllowInvalidUTF8(true)) == nil {
		s.hints.places = raw.Places
	}
	s.Location = s.locate()
	if slices.Contains([]string{"react", "vue", "svelte", "solid", "angular", "preact"}, s.hints.Framework) {
		s.Location.Framework = s.hints.Framework
	}
	if s.Location.File != "" {
		s.Location.Component = cmp.Or(s.Location.Component, plain(s.hints.Component))
	}
	return s, nil
}

func (s *Subject) locate() Location {
	claimed, own := s.byClaims()
	if own {
		return claimed
	}
	// The element's own place is in the project, but the page's word for it did not hold.
	ownFile := s.componentFile()
	if claimed.Line != 0 && ownFile == nil {
		return claimed
	}
	for _, strategy := range []func() (Location, bool){s.byCreation, s.byMatching} {
		if found, ok := strategy(); ok {
			if claimed.Line != 0 {
				found.UsedAt = append([]Site{claimed.Site}, claimed.UsedAt...)
			}
			return found
		}
	}
	switch {
	case ownFile != nil && !s.hints.Production:
		return Location{Site: Site{File: scrub.Line(ownFile.name, 500)}, Confidence: FileOnly, Via: "component", Reason: noLine}
	case s.outside:
		return Location{Reason: outsideProject}
	case s.hints.Production && !s.unusable:
		return Location{Reason: productionBuild}
	case s.hints.Framework == "" && !s.unusable && s.named == nil:
		return Location{Reason: noFramework}
	}
	return Location{Reason: noLine}
}

// componentFile is the project's file that holds the element's own tag, as far as the framework tells.
func (s *Subject) componentFile() *file {
	if s.hints.File != "" {
		f, _ := s.open(pathOf(s.hints.File, ""), nil)
		return f
	}
	return s.named
}

// byClaims returns the first of the framework's claims that holds, with the later ones as its call sites.
// For an element of a library that is the app's own use of the component, and own is false.
func (s *Subject) byClaims() (found Location, own bool) {
	var ownFile *file
	for _, c := range s.hints.Sites {
		if len(found.UsedAt) == mostUsedAt || found.Line != 0 && !c.Call {
			found.Component = cmp.Or(found.Component, plain(c.Component))
			continue
		}
		at, ok := s.verify(c)
		if !c.Call {
			ownFile = s.named
		}
		if !ok {
			continue
		}
		site := at.site()
		if site.Component = plain(c.Component); found.Line != 0 {
			found.UsedAt = append(found.UsedAt, site)
		} else {
			found, own = Location{Site: site, Via: plain(c.Via), Confidence: certainty(at.file)}, !c.Call
		}
	}
	s.named = ownFile
	return found, own
}

func certainty(f *file) string {
	if f.onDisk {
		return Exact
	}
	return Matched
}

// An element can be made by a call as well as by a tag.
var factoryCall = regexp.MustCompile("^(?:[\\w$]+\\.)*(?:createElement(?:NS)?|h|jsxs?)\\(\\s*(?:[\"'][^\"']*/[^\"']*[\"'],\\s*)?[\"'`]?([\\w.$-]+)")

// verify checks that the expected tag stands where a claim says.
func (s *Subject) verify(c claim) (place, bool) {
	for _, index := range c.Stacks {
		stack := s.hints.stack(index)
		// The frames of the framework's own factories come first. Beyond those lies whatever happened to be rendering.
		for _, frame := range stack[:min(len(stack), 4)] {
			if at, ok := s.original(frame); ok {
				if at, ok = s.tagAt(at, c); ok {
					return at, true
				}
				break
			}
		}
	}
	if c.File == "" {
		return place{}, false
	}
	f, _ := s.open(pathOf(c.File, ""), nil)
	if f == nil {
		return place{}, false
	}
	s.named = cmp.Or(s.named, f)
	// Tools disagree on whether columns count from 0, and some give none.
	for _, column := range []int{c.Column - 1, c.Column} {
		offset, ok := offsetOf(f.text, c.Line-1, max(column, 0))
		if line, _, _ := strings.Cut(f.text[offset:], "\n"); ok && c.Column == 0 {
			offset += max(0, strings.Index(line, "<"+s.chain[0].Tag))
		}
		if at, found := s.tagAt(place{f, offset}, c); ok && found {
			return at, true
		}
	}
	return place{}, false
}

func (s *Subject) tagAt(at place, c claim) (place, bool) {
	tag := markup.At(at.tags(), at.text, at.offset)
	if call := factoryCall.FindStringSubmatch(at.text[at.offset:min(len(at.text), at.offset+200)]); call != nil {
		return at, c.Call || strings.EqualFold(call[1], s.chain[0].Tag)
	} else if tag == nil {
		return at, false
	}
	at.offset = tag.Start
	if c.Call {
		return at, !tag.IsElement() || strings.Contains(tag.Name, "-")
	}
	// <Tag> and <component :is> choose their element when they run.
	if !tag.IsElement() {
		return at, true
	}
	id, literal := tag.Attributes["id"]
	return at, strings.EqualFold(tag.Name, s.chain[0].Tag) && (!literal || s.hints.Framework != "" || id == s.chain[0].Attributes["id"])
}

// Handlers lists the project's functions that handle events on the element.
func (s *Subject) Handlers() []Handler {
	var listeners []browser.Listener
	for _, hinted := range s.hints.Handlers {
		if stack := s.hints.stack(hinted.Place); len(stack) > 0 {
			listeners = append(listeners, browser.Listener{Event: hinted.Event, At: stack[0]})
		}
	}
	native, _ := s.handle.Listeners(s.ctx)
	var handlers []Handler
	for _, listener := range append(listeners, native...) {
		if at, ok := s.original(listener.At); ok && plain(listener.Event) != "" {
			if handler := (Handler{listener.Event, at.site().File, at.site().Line}); !slices.Contains(handlers, handler) {
				handlers = append(handlers, handler)
			}
		}
	}
	return handlers
}
