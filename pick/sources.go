package pick

import (
	"path/filepath"

	"sightline/internal/page/source"
	"sightline/internal/page/source/project"
)

// The types of an Element's source fields.
type (
	// Location is where an element was written, or why that is not known.
	Location = source.Location
	// Site is a place in a file of the project.
	Site = source.Site
	// Rule is a CSS rule that wins on an element.
	Rule = source.Rule
	// Component is the props and state of the component that made an element.
	Component = source.Component
	// Handler is a function that handles an event on an element.
	Handler = source.Handler
)

// Sources finds elements in a project's files. It serves one Picker.
type Sources = source.Resolver

// NewSources reads the project in a folder. For the best answers, open the page in a context with Trace set.
func NewSources(dir string) (*Sources, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := project.Named(dir, project.ByPerson)
	if err != nil {
		return nil, err
	}
	return &Sources{Projects: project.Finder{Fixed: &root, Links: &project.Links{}}}, nil
}
