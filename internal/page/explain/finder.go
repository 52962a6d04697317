package explain

import (
	"sightline/internal/page/css"
	"sightline/internal/page/source"
	"sightline/snapshot"
)

// The lengths at which the page's texts are cut.
const (
	nameLength  = 80
	labelLength = 120
	valueLength = 200
)

// Finder answers one question about the look of a page.
type Finder struct {
	*css.Finder
	Observer *snapshot.Observer
}

// NewFinder returns a Finder that has read nothing.
func NewFinder(observer *snapshot.Observer, sources *source.Resolver) *Finder {
	return &Finder{Finder: css.NewFinder(sources), Observer: observer}
}
