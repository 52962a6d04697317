package source

import (
	"slices"
	"strings"

	"sightline/internal/page/source/markup"
)

// useOf finds a use of a component in a file by its name, its values and its text.
// It serves Vue 2, and Vue 3 where the runtime is bundled and so records no places.
func (s *Subject) useOf(f *file, c claim) (place, bool) {
	var best leaders[place]
	for _, tag := range f.tags() {
		if slices.ContainsFunc(c.Names, func(name string) bool { return name != "" && sameName(name, tag.Name) }) {
			best.offer(f.placeAt(tag.Start), s.scoreUse(tag, c.Values))
		}
	}
	if best.values == nil {
		return place{}, false
	}

	s.tie = locatedAt(best.values, viaMatch).Candidates
	return f.unconfirmed().placeAt(best.values[0].offset), true
}

// sameName takes el-button, ElButton and el_button as one name.
func sameName(a, b string) bool {
	bare := strings.NewReplacer("-", "", "_", "", " ", "")
	return strings.EqualFold(bare.Replace(a), bare.Replace(b))
}

func (s *Subject) scoreUse(tag *markup.Tag, values []string) int {
	score := 0
	for name, value := range tag.Attributes {
		isDirective := strings.HasPrefix(name, "@") || strings.HasPrefix(name, "v-")
		if !isDirective && name != "ref" && name != "style" {
			score += agreement(slices.Contains(values, value))
		}
	}
	for _, class := range tag.Classes {
		score += agreement(s.hasClassInChain(class))
	}
	return score + s.scoreContent(tag) + s.scoreSurroundings(tag)
}

func agreement(agrees bool) int {
	if agrees {
		return 2
	}
	return -1
}

func (s *Subject) hasClassInChain(class string) bool {
	return slices.ContainsFunc(s.chain, func(shape markup.Shape) bool { return slices.Contains(shape.Classes, class) })
}

// scoreContent looks for what a use holds in the element, whose content is the component's, or a part of it.
func (s *Subject) scoreContent(use *markup.Tag) int {
	content := s.shape().Content
	score := 0
	for _, tag := range append(use.Inside(), use) {
		for _, text := range tag.Texts {
			if strings.Contains(content, text) {
				score += 3
			}
		}
	}

	for _, tag := range use.Inside() {
		for _, value := range []string{tag.Attributes["label"], tag.Attributes["placeholder"]} {
			if value != "" && strings.Contains(content, value) {
				score++
			}
		}
	}
	return score
}

// scoreSurroundings tells uses apart that say nothing of themselves, by where they stand.
func (s *Subject) scoreSurroundings(use *markup.Tag) int {
	score := 0
	for outer := use.Parent; outer != nil; outer = outer.Parent {
		if len(outer.Classes) > 0 {
			score += agreement(s.hasClassInChain(outer.Classes[0]))
		}
		if label := outer.Attributes["label"]; label != "" && s.isLabelledBy(label) {
			score += 3
		}
	}
	return score
}

// isLabelledBy reports a label that stands right before the element or a near ancestor, as in a form's row.
func (s *Subject) isLabelledBy(label string) bool {
	return slices.ContainsFunc(s.chain[:min(len(s.chain), 6)], func(shape markup.Shape) bool {
		return shape.Before != nil && shape.Before.Content == label
	})
}
