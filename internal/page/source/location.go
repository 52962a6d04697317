// Package source finds an element's place in the project's files, with the CSS rules and handlers that apply to it.
//
// Everything that the page says is a claim. It becomes an answer only if the expected tag stands at that place
// in the file on disk, because a wrong line is worse than none.
package source

import "fmt"

// How sure a Location is.
const (
	Exact     = "exact"
	Matched   = "matched"
	Ambiguous = "ambiguous"
	FileOnly  = "file"
	// Ancestor is the place of the nearest ancestor or shadow host that has one.
	Ancestor = "ancestor"
)

// How a Location was found, besides the ways that frameworks have.
const (
	viaAttribute = "attribute"
	viaCreation  = "creation-stack"
	viaHTML      = "html"
	viaMatch     = "match"
	viaTemplate  = "template"
)

// Why a Location has no line.
const (
	productionBuild = "production-build"
	noFramework     = "no-framework"
	noLine          = "no-line"
	outsideProject  = "outside-project"
)

// Site is a place in a file of the project. Line and Column count from 1.
type Site struct {
	File      string `json:"file,omitzero"`
	Line      int    `json:"line,omitzero"`
	Column    int    `json:"column,omitzero"`
	Component string `json:"component,omitzero"`
}

func (s Site) String() string {
	if s.Line == 0 {
		return s.File
	}
	return fmt.Sprintf("%s:%d:%d", s.File, s.Line, s.Column)
}

// Location is where an element was written, or why that is not known.
type Location struct {
	Site
	Framework  string `json:"framework,omitzero"`
	Via        string `json:"via,omitzero"`
	Confidence string `json:"confidence,omitzero"`
	// EditAt is the place that a developer would most likely edit, if that is another one.
	EditAt *Site `json:"edit_at,omitzero"`
	// UsedAt are the call sites of the components around it, innermost first.
	UsedAt []Site `json:"used_at"`
	// Candidates are the places that tie, when Confidence is ambiguous.
	Candidates []Site `json:"candidates,omitzero"`
	Reason     string `json:"reason,omitzero"`
	// Proves is true when the place shows that the page comes from this project, and not from one like it.
	Proves bool `json:"-"`
}

// Lead is the place to show first.
func (l Location) Lead() Site {
	if l.EditAt != nil {
		return *l.EditAt
	}
	return l.Site
}

// Rule is a CSS rule that wins on an element, with the properties that it wins.
type Rule struct {
	Selector   string            `json:"selector"`
	Properties map[string]string `json:"properties"`
	File       string            `json:"file,omitzero"`
	Line       int               `json:"line,omitzero"`
}

// Handler is a function that handles an event on an element.
type Handler struct {
	Event string `json:"event"`
	File  string `json:"file"`
	Line  int    `json:"line"`
}

// Component is the props and state of the component that made an element. Each value is a short text.
type Component struct {
	Name  string            `json:"name"`
	Props map[string]string `json:"props"`
	State map[string]string `json:"state"`
}
