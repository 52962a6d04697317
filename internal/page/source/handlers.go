package source

import (
	"regexp"
	"slices"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// Handlers lists the project's functions that handle events on the element.
func (s *Subject) Handlers() []Handler {
	var handlers []Handler
	add := func(event string, at place) {
		site := at.site()
		handler := Handler{Event: event, File: site.File, Line: site.Line}
		if !slices.Contains(handlers, handler) {
			handlers = append(handlers, handler)
		}
	}

	var unplaced []string
	for _, listener := range s.listeners() {
		if safeName(listener.Event) == "" {
			continue
		}
		if at, ok := s.innermost(listener.At); ok && !s.unmapped(listener.At[0]) {
			add(listener.Event, at)
		} else {
			unplaced = append(unplaced, listener.Event)
		}
	}

	for _, event := range unplaced {
		if slices.ContainsFunc(handlers, func(h Handler) bool { return h.Event == event }) {
			continue
		}
		if at, ok := s.binding(event); ok {
			add(event, at)
		}
	}
	return handlers
}

// listeners are those that the framework keeps, and then the browser's own.
func (s *Subject) listeners() []browser.Listener {
	var all []browser.Listener
	for _, hinted := range s.hints.Handlers {
		all = append(all, browser.Listener{Event: hinted.Event, At: s.hints.stack(hinted.Place)})
	}

	native, err := s.Handle.Listeners(s.ctx)
	if !s.could("the element's event listeners", err) {
		return all
	}
	return append(all, native...)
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

// binding finds the attribute of the element's tag that names an event.
// It stands in for a function that no map leads to.
func (s *Subject) binding(event string) (place, bool) {
	at, ok := s.placeOf(s.Location.Site)
	if !ok || s.Location.Confidence == Ambiguous {
		return place{}, false
	}
	tag := at.tag()
	if tag == nil {
		return place{}, false
	}

	attribute := regexp.MustCompile(`(?i)\s(?:on:?|@|v-on:|\()` + regexp.QuoteMeta(event) + `[.|)=]`)
	found := attribute.FindStringIndex(tag.Opening(at.text))
	if found == nil {
		return place{}, false
	}
	return at.placeAt(tag.Start + found[0] + 1), true
}

// Component gives what the framework holds for the element's component, or nil.
func (s *Subject) Component() *Component {
	const maxValues = 16
	given := s.hints.Instance
	if given == nil || len(given.Props)+len(given.State) == 0 {
		return nil
	}

	clean := func(pairs [][2]string) map[string]string {
		cleaned := map[string]string{}
		for _, pair := range pairs[:min(len(pairs), maxValues)] {
			name, value := pair[0], pair[1]
			if scrub.IsCredential(name, value) {
				value = scrub.Redacted
			}
			cleaned[scrub.Untrusted(name, 60)] = scrub.Untrusted(scrub.Body(value), 160)
		}
		return cleaned
	}
	return &Component{Name: safeName(given.Name), Props: clean(given.Props), State: clean(given.State)}
}
