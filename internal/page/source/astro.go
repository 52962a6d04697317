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
		if !strings.EqualFold(tag.Name, s.chain[0].Tag) || offset < tag.Start {
			continue
		}
		// Where a tag's first child has its name, the place is the parent's: the child's own comes later.
		if offset <= tag.End || strings.Trim(f.text[tag.End:offset], " \t\n{<!-") == "" {
			if found == nil || offset > tag.Start+1 || len(tag.Children)+len(tag.Texts) == 0 && s.isEmpty() {
				found = tag
			}
		}
	}
	if found == nil {
		return place{}, false
	}
	at := place{f, found.Start}
	return at, !s.outdated(at)
}

func (s *Subject) isEmpty() bool { return len(s.chain[0].Children) == 0 && s.chain[0].Text == "" }
