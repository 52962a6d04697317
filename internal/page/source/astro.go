package source

import (
	"strings"

	"sightline/internal/page/source/markup"
)

// astroTag finds the tag of a claim. Astro gives the place of an element's first child, or of its name if it has none.
func (s *Subject) astroTag(f *file, c claim) (place, bool) {
	offset, ok := offsetOf(f.text, c.Line-1, max(c.Column-1, 0))
	if !ok {
		return place{}, false
	}

	var found *markup.Tag
	for _, tag := range f.tags() {
		if !strings.EqualFold(tag.Name, s.shape().Tag) || offset < tag.Start {
			continue
		}
		isNear := offset <= tag.End || strings.Trim(f.text[tag.End:offset], " \t\n{<!-") == ""
		if !isNear {
			continue
		}

		// Where a tag's first child has its name, the place is the parent's: the child's own comes later.
		isAtOwnName := offset <= tag.Start+1
		bothEmpty := len(tag.Children)+len(tag.Texts) == 0 && s.isEmpty()
		if found == nil || !isAtOwnName || bothEmpty {
			found = tag
		}
	}
	if found == nil {
		return place{}, false
	}

	at := f.placeAt(found.Start)
	return at, !s.outdated(at)
}

func (s *Subject) isEmpty() bool { return len(s.shape().Children) == 0 && s.shape().Text == "" }
