package source

import (
	"regexp"
	"unicode/utf8"

	"sightline/browser"
	"sightline/internal/base/scrub"
)

// hints are what the page's framework says of an element. They mirror hints.js, and come from the page's own world.
type hints struct {
	Framework  string `json:"framework"`
	Production bool   `json:"production"`
	// ServerMade is true when a framework took the element over from a server's HTML.
	ServerMade bool `json:"serverMade"`
	// Foreign is true for an element inside a component that the framework did not make, as from innerHTML.
	Foreign bool `json:"foreign"`
	// Keys are those of the list items around the element.
	Keys      []string        `json:"keys"`
	Component string          `json:"component"`
	File      string          `json:"file"`
	Sites     []claim         `json:"sites"`
	Instance  *instance       `json:"instance"`
	Handlers  []hintedHandler `json:"handlers"`

	// places are the stacks that claims and handlers name by their index.
	places [][]browser.CallSite
}

// instance is the component that made an element. Each of its values is a name and a text.
type instance struct {
	Name  string      `json:"name"`
	Props [][2]string `json:"props"`
	State [][2]string `json:"state"`
}

type hintedHandler struct {
	Event string `json:"event"`
	Place int    `json:"place"`
}

// claim is one way in which the page says where something was written: by stacks, by a position, or by names.
type claim struct {
	Via       string `json:"via"`
	Stacks    []int  `json:"stacks"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	Component string `json:"component"`
	// Call is true for the use of a component around the element, and false for the element's own tag.
	Call bool `json:"call"`
	// Up is how many levels above the element the host of an Angular component is.
	Up    int    `json:"up"`
	Peers []peer `json:"peers"`
	// Names are those that a Vue component may be used by, and Values those that this use gave it.
	Names  []string `json:"names"`
	Values []string `json:"values"`
}

func (h hints) stack(index int) []browser.CallSite {
	if index < 0 || index >= len(h.places) {
		return nil
	}
	return h.places[index]
}

var identifier = regexp.MustCompile(`^[\pL_$][\pL\pN_$.()-]*$`)

// safeName keeps a name from the page only if it looks like one.
func safeName(name string) string {
	if utf8.RuneCountInString(name) > 80 || !identifier.MatchString(name) {
		return ""
	}
	return scrub.Tokens(name)
}
