package markup

import (
	"slices"
	"strings"
)

// scoreInPlace scores a tag with its siblings and ancestors. It is false if the tag cannot have made the element.
func scoreInPlace(tag *Tag, chain Chain) (int, bool) {
	if !tag.AnyName && (!strings.EqualFold(tag.Name, chain[0].Tag) || !tag.IsElement()) {
		return 0, false
	}
	score := scoreAlone(tag, chain[0])
	if tag.AnyName {
		score -= 3
	}
	if score < -12 {
		return 0, false
	}
	// What agrees counts less with each level, or a tag deep in a layout would beat every tag at the top of a page's template.
	// What disagrees counts in full.
	weigh := func(fit, depth int) int { return min(fit, fit>>depth) }
	for level, depth := 0, 0; ; depth++ {
		score += weigh(scoreAmongSiblings(tag, chain[level]), depth)
		parent, direct := elementAround(tag)
		if parent == nil || level == len(chain)-1 {
			return score, true
		}
		next, fit := levelOf(parent, chain, level, direct && !tag.Optional)
		if next < 0 {
			return score, !direct // a component may show its children somewhere else
		}
		score += weigh(fit+3, depth+1)
		tag, level = parent, next
	}
}

// levelOf finds the ancestor above a level that a tag fits best, or gives -1.
func levelOf(tag *Tag, chain Chain, below int, direct bool) (level, fit int) {
	level = -1
	reach := maxWrappers
	if !direct {
		reach *= 3
	}
	for skipped := 0; skipped <= reach && below+1+skipped < len(chain); skipped++ {
		shape := chain[below+1+skipped]
		if !strings.EqualFold(tag.Name, shape.Tag) {
			continue
		}
		score := scoreAlone(tag, shape) - skipped
		if direct && chain[below+1].Tag != "tbody" { // the parser adds that one
			score -= 8 * skipped
		}
		if level < 0 || score > fit {
			level, fit = below+1+skipped, score
		}
	}
	return level, fit
}

// scoreAmongSiblings compares a tag's place in its parent with the element's.
func scoreAmongSiblings(tag *Tag, shape Shape) int {
	if tag.Parent == nil {
		return scoreNeighbour(tag.rootBefore, shape.Before) + scoreNeighbour(tag.rootAfter, shape.After)
	}
	siblings := tag.Parent.Children
	index := slices.Index(siblings, tag)
	certainTwins := func(among []*Tag) (count int) {
		for _, sibling := range among {
			if sibling.Name == tag.Name && tag.branch.implies(sibling.branch) {
				count++
			}
		}
		return count
	}
	before, after := certainTwins(siblings[:index]), certainTwins(siblings[index+1:])
	score := 0
	switch following := shape.Twins - shape.Index - 1; {
	case !tag.Parent.IsElement():
	case before > shape.Index || after > following:
		score = -8
	case before == shape.Index && after == following:
		score = 3
	case before == shape.Index || after == following:
		score = 1
	}
	if index > 0 {
		score += scoreNeighbour(siblings[index-1], shape.Before)
	}
	if index+1 < len(siblings) {
		score += scoreNeighbour(siblings[index+1], shape.After)
	}
	return score
}

func scoreNeighbour(tag *Tag, shape *Shape) int {
	if tag == nil || shape == nil || !strings.EqualFold(tag.Name, shape.Tag) {
		return 0
	}
	return max(0, 1+scoreAlone(tag, *shape)/3)
}

// scoreAlone compares what a tag says of itself with an element.
func scoreAlone(tag *Tag, shape Shape) int {
	return scoreClasses(
		tag,
		shape,
	) + scoreAttributes(
		tag,
		shape,
	) + scoreText(
		tag,
		shape,
	) + scoreChildren(
		tag,
		shape,
	) + scoreWords(
		tag,
		shape,
	)
}

// scoreWords looks for the words of a tag's expressions in the names of the fields that the element holds.
func scoreWords(tag *Tag, shape Shape) int {
	if len(tag.words) == 0 || len(shape.InnerNames) == 0 {
		return 0
	}
	shared := slices.DeleteFunc(
		Words(strings.Join(shape.InnerNames, " ")),
		func(word string) bool { return !slices.Contains(tag.words, word) },
	)
	return 5 * min(len(shared), 3)
}

func points(agrees bool, gain, loss int) int {
	if agrees {
		return gain
	}
	return -loss
}

func scoreClasses(tag *Tag, shape Shape) int {
	score, unexplained, absent := 0, 0, 0
	for _, class := range tag.Classes {
		score += points(slices.Contains(shape.Classes, class), 4, 11)
	}
	for _, class := range tag.MaybeClasses {
		if !slices.Contains(shape.Classes, class) {
			absent++
		}
	}
	for _, class := range shape.Classes {
		switch {
		case slices.Contains(tag.Classes, class):
		case slices.Contains(tag.MaybeClasses, class):
			score += 4
		default:
			unexplained++
		}
	}
	if _, computed := tag.Dynamic["class"]; computed || tag.Spreads {
		return score - min(unexplained, 2) - min(absent, 6)
	}
	if len(tag.Classes) == 0 && unexplained > 0 {
		score -= 3
	}
	return score - 3*min(unexplained, 4) // scripts add some
}

// writtenAttributes are those that a script seldom adds.
var writtenAttributes = []string{
	"id",
	"type",
	"name",
	"href",
	"src",
	"alt",
	"placeholder",
	"for",
	"action",
	"target",
	"itemprop",
}

func scoreAttributes(tag *Tag, shape Shape) int {
	score := 0
	for name, value := range tag.Attributes {
		actual, present := shape.Attributes[name]
		switch {
		case name == "id":
			score += points(actual == value, 16, 24)
		case !present && slices.Contains(writtenAttributes, name):
			score -= 8
		case present && len(value) < 300:
			score += points(actual == value, 5, 12)
		}
	}
	for name, literal := range tag.Dynamic {
		actual, present := shape.Attributes[name]
		if slices.Contains(writtenAttributes, name) {
			score += points(present, 1, 3)
		}
		for _, piece := range literal {
			if present {
				score += points(strings.Contains(actual, piece), 3, 12)
			}
		}
	}
	for name, actual := range shape.Attributes {
		_, literal := tag.Attributes[name]
		_, computed := tag.Dynamic[name]
		if !literal && !computed && !tag.Spreads && slices.Contains(writtenAttributes, name) {
			score -= 5
		} else if computed && saysAny(actual, tag.Phrases) {
			score += 4
		}
	}
	return score
}

func scoreText(tag *Tag, shape Shape) int {
	if tag.Name == "textarea" || len(shape.Text) >= 2000 {
		return 0
	}
	score := 0
	for _, text := range tag.Texts[:min(len(tag.Texts), 3)] {
		shown := strings.Contains(shape.Text, text) || strings.Contains(shape.Content, text)
		if isTelling(text) {
			score += points(shown, 10, 16)
		} else {
			score += points(shown, 2, 8)
		}
	}
	switch {
	case tag.Computed || tag.Spreads:
	case len(tag.Texts) == 0 && shape.Text != "" && !slices.ContainsFunc(tag.Children, isComponent):
		score -= 14
	case len(strings.ReplaceAll(shape.Text, " ", "")) > len(strings.ReplaceAll(strings.Join(tag.Texts, ""), " ", "")):
		score -= 10
	}
	if saysAny(shape.Text, tag.Phrases) {
		score += 8
	}
	if len(tag.Outputs) > 0 && shape.Text != "" {
		score++
	}
	return score
}

func isComponent(tag *Tag) bool { return !tag.IsElement() }

func scoreChildren(tag *Tag, shape Shape) int {
	if len(shape.Children) > 0 && len(tag.Children) == 0 && !tag.Computed && !tag.Spreads {
		return points(len(tag.Classes)+len(tag.Attributes) > 0, -8, 20) // a script may fill an element that it can find
	}
	score := 0
	for _, child := range tag.Children[:min(len(tag.Children), 6)] {
		if child.IsElement() && slices.Contains(shape.Children, child.Name) {
			score += 2
		} else if child.IsElement() && !child.Optional {
			score -= 5
		}
		for _, name := range []string{"id", "name", "for"} {
			if value, ok := child.Attributes[name]; ok && shape.Content != "" && !child.Optional {
				score += points(slices.Contains(shape.InnerNames, value), 3, 8)
			}
		}
		for _, inner := range append([]*Tag{child}, child.Children[:min(len(child.Children), 3)]...) {
			if len(inner.Classes) > 0 && containsAll(shape.InnerClasses, inner.Classes) {
				score += 2
			}
			if saysAny(shape.Content, inner.Texts) || saysAny(shape.Content, inner.Phrases) {
				score += 3
			}
		}
	}
	return score
}
