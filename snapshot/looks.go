package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"sightline/browser"
)

// drawing is an SVG or a canvas in view, whose changes no line shows.
type drawing struct {
	Tag    string      `json:"tag"`
	Box    browser.Box `json:"box"`
	Digest int         `json:"digest"`
}

func (d drawing) String() string {
	return fmt.Sprintf("the %s at %.0f,%.0f (%.0fx%.0f)", d.Tag, d.Box.X, d.Box.Y, d.Box.Width, d.Box.Height)
}

// looks tells of a document's changes that alter no text, such as a new class or colour.
type looks struct {
	// Count grows with each walk that finds such a change.
	Count int `json:"count"`
	// Latest are a few of the elements that the last of those walks found. They need not have refs.
	Latest []Element `json:"latest"`
}

// changesOfLook tells what has changed on a page whose lines have not.
func changesOfLook(before, after *Snapshot) (text string, changed bool) {
	if places := redrawn(before, after); len(places) > 0 {
		return "something was drawn in " + strings.Join(places, " and ") + "; a screenshot shows what", true
	}
	if elements := restyled(before, after); len(elements) > 0 {
		return "the look of " + strings.Join(elements, " and ") + " changed; a screenshot shows how", true
	}
	if len(before.Incomplete) > 0 || len(after.Incomplete) > 0 {
		return "what could be read is as it was", false
	}
	return "no change", false
}

func redrawn(before, after *Snapshot) []string {
	var places []string
	for _, now := range after.drawings {
		wasThere := slices.ContainsFunc(before.drawings, func(old drawing) bool {
			return old.Tag == now.Tag && old.Box == now.Box
		})
		if wasThere && !slices.Contains(before.drawings, now) {
			places = append(places, now.String())
		}
	}
	return places
}

func restyled(before, after *Snapshot) []string {
	var labels []string
	for d, now := range after.looks {
		if old, known := before.looks[d]; !known || old.Count == now.Count {
			continue
		}
		for _, element := range now.Latest {
			if element.Ref == 0 {
				labels = append(labels, element.Label())
			} else {
				labels = append(labels, element.String())
			}
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}
