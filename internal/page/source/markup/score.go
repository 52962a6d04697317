package markup

import (
	"slices"
	"strings"
)

// scoreInPlace scores a tag with its siblings and ancestors. It is false if the tag cannot have made the element.
func scoreInPlace(tag *Tag, chain Chain) (int, bool) {
	const hopeless = -12

	mayHaveName := tag.AnyName || tag.isNamed(chain[0]) && tag.IsElement()
	if !mayHaveName {
		return 0, false
	}
	score := scoreAlone(tag, chain[0])
	if tag.AnyName {
		score -= 3
	}
	if score < hopeless {
		return 0, false
	}

	level := 0
	for depth := 0; ; depth++ {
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
		tag = parent
		level = next
	}
}

// weigh halves what agrees with each level, or a tag deep in a layout would beat every tag at the top of a template.
// What disagrees counts in full.
func weigh(score, depth int) int { return min(score, score>>depth) }

// levelOf finds the ancestor above a level that a tag fits best, or gives -1.
func levelOf(tag *Tag, chain Chain, below int, direct bool) (level, fit int) {
	level = -1
	reach := maxWrappers
	if !direct {
		reach *= 3
	}

	for skipped := 0; skipped <= reach && below+1+skipped < len(chain); skipped++ {
		shape := chain[below+1+skipped]
		if !tag.isNamed(shape) {
			continue
		}
		score := scoreAlone(tag, shape) - skipped
		if direct && chain[below+1].Tag != "tbody" { // the parser adds that one
			score -= 8 * skipped
		}
		if level < 0 || score > fit {
			level = below + 1 + skipped
			fit = score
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
	score := 0
	if tag.Parent.IsElement() {
		score = scoreTwins(certainTwins(tag, siblings[:index]), certainTwins(tag, siblings[index+1:]), shape)
	}

	if index > 0 {
		score += scoreNeighbour(siblings[index-1], shape.Before)
	}
	if index+1 < len(siblings) {
		score += scoreNeighbour(siblings[index+1], shape.After)
	}
	return score
}

// certainTwins counts the siblings that have a tag's name, and are rendered whenever it is.
func certainTwins(tag *Tag, siblings []*Tag) int {
	count := 0
	for _, sibling := range siblings {
		if sibling.Name == tag.Name && tag.branch.implies(sibling.branch) {
			count++
		}
	}
	return count
}

// scoreTwins compares the numbers of twins that are written before and after a tag with those in the page.
func scoreTwins(before, after int, shape Shape) int {
	shownBefore := shape.Index
	shownAfter := shape.Twins - shape.Index - 1
	switch {
	case before > shownBefore || after > shownAfter:
		return -8
	case before == shownBefore && after == shownAfter:
		return 3
	case before == shownBefore || after == shownAfter:
		return 1
	}
	return 0
}

func scoreNeighbour(tag *Tag, shape *Shape) int {
	if tag == nil || shape == nil || !strings.EqualFold(tag.Name, shape.Tag) {
		return 0
	}
	return max(0, 1+scoreAlone(tag, *shape)/3)
}

// scoreAlone compares what a tag says of itself with an element.
func scoreAlone(tag *Tag, shape Shape) int {
	ofOpening := scoreClasses(tag, shape) + scoreAttributes(tag, shape)
	ofContent := scoreText(tag, shape) + scoreChildren(tag, shape) + scoreWords(tag, shape)
	return ofOpening + ofContent
}

// scoreWords looks for the words of a tag's expressions in the names of the fields that the element holds.
func scoreWords(tag *Tag, shape Shape) int {
	if len(tag.words) == 0 || len(shape.InnerNames) == 0 {
		return 0
	}
	shared := CountShared(Words(strings.Join(shape.InnerNames, " ")), tag.words)
	return 5 * min(shared, 3)
}

func points(agrees bool, gain, loss int) int {
	if agrees {
		return gain
	}
	return -loss
}

func scoreClasses(tag *Tag, shape Shape) int {
	score := 0
	for _, class := range tag.Classes {
		score += points(slices.Contains(shape.Classes, class), 4, 11)
	}

	unexplained := 0
	for _, class := range shape.Classes {
		switch {
		case slices.Contains(tag.Classes, class):
		case slices.Contains(tag.MaybeClasses, class):
			score += 4
		default:
			unexplained++
		}
	}

	if tag.HasComputedClasses() {
		absent := len(tag.MaybeClasses) - CountShared(tag.MaybeClasses, shape.Classes)
		return score - min(unexplained, 2) - min(absent, 6)
	}
	if len(tag.Classes) == 0 && unexplained > 0 {
		score -= 3
	}
	return score - 3*min(unexplained, 4) // scripts add some
}

// writtenAttributes are those that a script seldom adds.
var writtenAttributes = strings.Fields("id type name href src alt placeholder for action target itemprop")

func scoreAttributes(tag *Tag, shape Shape) int {
	score := 0
	for name, value := range tag.Attributes {
		actual, present := shape.Attributes[name]
		switch {
		case name == "id":
			score += points(actual == value, 16, 24)
		case !present && slices.Contains(writtenAttributes, name):
			score -= 8
		case present && len(value) < maxAttributeLength:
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
		isExplained := literal || computed || tag.Spreads
		if !isExplained && slices.Contains(writtenAttributes, name) {
			score -= 5
		} else if computed && saysAny(actual, tag.Phrases) {
			score += 4
		}
	}
	return score
}

func scoreText(tag *Tag, shape Shape) int {
	if tag.Name == "textarea" || len(shape.Text) >= maxTextLength {
		return 0
	}

	score := 0
	for _, text := range first(tag.Texts, 3) {
		shown := strings.Contains(shape.Text, text) || strings.Contains(shape.Content, text)
		if isTelling(text) {
			score += points(shown, 10, 16)
		} else {
			score += points(shown, 2, 8)
		}
	}

	// Text that the tag does not account for speaks against it.
	switch {
	case tag.Computed || tag.Spreads:
	case len(tag.Texts) == 0 && shape.Text != "" && !slices.ContainsFunc(tag.Children, isComponent):
		score -= 14
	case len(withoutSpaces(shape.Text)) > len(withoutSpaces(strings.Join(tag.Texts, ""))):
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

func scoreChildren(tag *Tag, shape Shape) int {
	isWrittenEmpty := len(tag.Children) == 0 && !tag.Computed && !tag.Spreads
	if isWrittenEmpty && len(shape.Children) > 0 {
		// A script may fill an element that it can find.
		if len(tag.Classes)+len(tag.Attributes) > 0 {
			return -8
		}
		return -20
	}

	score := 0
	for _, child := range first(tag.Children, 6) {
		score += scoreChild(child, shape) + scoreInner(child, shape)
		for _, grandchild := range first(child.Children, 3) {
			score += scoreInner(grandchild, shape)
		}
	}
	return score
}

// scoreChild looks for a child's tag and names in its parent's element.
func scoreChild(child *Tag, parent Shape) int {
	score := 0
	if child.IsElement() && slices.Contains(parent.Children, child.Name) {
		score += 2
	} else if child.IsElement() && !child.Optional {
		score -= 5
	}
	if parent.Content == "" || child.Optional {
		return score
	}

	for _, name := range []string{"id", "name", "for"} {
		if value, ok := child.Attributes[name]; ok {
			score += points(slices.Contains(parent.InnerNames, value), 3, 8)
		}
	}
	return score
}

// scoreInner looks for a tag's classes and words in an element around it.
func scoreInner(inner *Tag, outer Shape) int {
	score := 0
	if len(inner.Classes) > 0 && containsAll(outer.InnerClasses, inner.Classes) {
		score += 2
	}
	if saysAny(outer.Content, inner.Texts) || saysAny(outer.Content, inner.Phrases) {
		score += 3
	}
	return score
}
