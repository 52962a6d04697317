package source

import (
	"slices"
	"strings"

	"sightline/internal/page/source/markup"
)

// useOf finds a use of a component in a file by its name, its values and its text.
// It serves Vue 2, and Vue 3 where the runtime is bundled and so records no places.
func (s *Subject) useOf(f *file, c claim) (place, bool) {
	var best []*markup.Tag
	bestScore := 0
	for _, tag := range f.tags() {
		if !slices.ContainsFunc(c.Names, func(name string) bool { return name != "" && sameName(name, tag.Name) }) {
			continue
		}
		switch score := s.scoreUse(tag, c.Values); {
		case best == nil || score > bestScore:
			best, bestScore = []*markup.Tag{tag}, score
		case score == bestScore:
			best = append(best, tag)
		}
	}
	if best == nil {
		return place{}, false
	}
	s.tie = located(best, func(*markup.Tag) *file { return f }, "").Candidates
	return place{f.unconfirmed(), best[0].Start}, true
}

// sameName takes el-button, ElButton and el_button as one name.
func sameName(a, b string) bool {
	bare := strings.NewReplacer("-", "", "_", "", " ", "")
	return strings.EqualFold(bare.Replace(a), bare.Replace(b))
}

func (s *Subject) scoreUse(tag *markup.Tag, values []string) int {
	score := 0
	count := func(agrees bool) {
		if agrees {
			score += 2
		} else {
			score--
		}
	}
	for name, value := range tag.Attributes {
		if !strings.HasPrefix(name, "@") && !strings.HasPrefix(name, "v-") && name != "ref" && name != "style" {
			count(slices.Contains(values, value))
		}
	}
	for _, class := range tag.Classes {
		count(
			slices.ContainsFunc(
				s.chain,
				func(shape markup.Shape) bool { return slices.Contains(shape.Classes, class) },
			),
		)
	}
	// The content of the element is that of the component, or a part of it.
	for _, inner := range append(tag.Inside(), tag) {
		for _, text := range inner.Texts {
			if strings.Contains(s.chain[0].Content, text) {
				score += 3
			}
		}
		for _, name := range []string{"label", "placeholder"} {
			if value := inner.Attributes[name]; inner != tag && value != "" &&
				strings.Contains(s.chain[0].Content, value) {
				score++
			}
		}
	}
	// Where it stands tells uses apart that say nothing of themselves.
	for outer := tag.Parent; outer != nil; outer = outer.Parent {
		if len(outer.Classes) > 0 {
			count(
				slices.ContainsFunc(
					s.chain,
					func(shape markup.Shape) bool { return slices.Contains(shape.Classes, outer.Classes[0]) },
				),
			)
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
