package source

import (
	"regexp"
	"slices"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/source/markup"
)

// Handlers lists the project's functions that handle events on the element.
func (s *Subject) Handlers() []Handler {
	var listeners []browser.Listener
	for _, hinted := range s.hints.Handlers {
		listeners = append(listeners, browser.Listener{Event: hinted.Event, At: s.hints.stack(hinted.Place)})
	}
	native, _ := s.handle.Listeners(s.ctx)
	var handlers []Handler
	var unplaced []string
	add := func(event string, at place) {
		if handler := (Handler{event, at.site().File, at.site().Line}); !slices.Contains(handlers, handler) {
			handlers = append(handlers, handler)
		}
	}
	for _, listener := range append(listeners, native...) {
		if plain(listener.Event) == "" {
			continue
		} else if at, ok := s.innermost(listener.At); ok && !s.unmapped(listener.At[0]) {
			add(listener.Event, at)
		} else {
			unplaced = append(unplaced, listener.Event)
		}
	}
	for _, event := range unplaced {
		if !slices.ContainsFunc(handlers, func(h Handler) bool { return h.Event == event }) {
			if at, ok := s.binding(event); ok {
				add(event, at)
			}
		}
	}
	return handlers
}

var inlineHandler = regexp.MustCompile(`(?:\.\$\$\w+ ?= ?|_el\$\w*\.addEventListener\(.*, )(?:async ?)?$`)

// unmapped reports a function that was written inside a Solid tag. The compiler gives it the position of earlier code.
func (s *Subject) unmapped(function browser.CallSite) bool {
	if s.hints.Framework != "solid" {
		return false
	}
	text, offset, _ := s.generated(function)
	return inlineHandler.MatchString(text[max(0, offset-100):offset])
}

// binding finds the attribute of the element's tag that names an event. It stands in for a function that no map leads to.
func (s *Subject) binding(event string) (place, bool) {
	f := s.files[s.Location.File]
	if f == nil || s.Location.Line == 0 || s.Location.Confidence == Ambiguous {
		return place{}, false
	}
	attribute := regexp.MustCompile(`(?i)\s(?:on:?|@|v-on:|\()` + regexp.QuoteMeta(event) + `[.|)=]`)
	i := slices.IndexFunc(f.tags(), func(tag *markup.Tag) bool {
		return attribute.MatchString(f.text[tag.Start:tag.End]) &&
			place{f, tag.Start}.site().String() == s.Location.String()
	})
	if i < 0 {
		return place{}, false
	}
	tag := f.tags()[i]
	return place{f, tag.Start + attribute.FindStringIndex(f.text[tag.Start:tag.End])[0] + 1}, true
}

// Component gives what the framework holds for the element's component, or nil. hide takes secrets out of a value.
func (s *Subject) Component(hide func(string) string) *Component {
	const maxValues = 16
	given := s.hints.Instance
	if given == nil || len(given.Props)+len(given.State) == 0 {
		return nil
	}
	clean := func(values [][2]string) map[string]string {
		cleaned := map[string]string{}
		for _, value := range values[:min(len(values), maxValues)] {
			cleaned[scrub.Untrusted(value[0], 60)] = scrub.Untrusted(hide(value[1]), 160)
		}
		return cleaned
	}
	return &Component{plain(given.Name), clean(given.Props), clean(given.State)}
}
