package markup

import (
	"slices"
	"strings"
)

// Shape is an element of a page, in the terms that its source would use.
type Shape struct {
	Tag        string            `json:"tag"`
	Classes    []string          `json:"classes"`
	Attributes map[string]string `json:"attributes"`
	// Text is what stands directly in it, and Content all that it holds.
	Text    string `json:"text"`
	Content string `json:"content"`
	// Children are the tags of its first few children.
	Children []string `json:"children"`
	// InnerClasses are those of its children and grandchildren.
	InnerClasses []string `json:"innerClasses"`
	// InnerNames are their ids and names, and what their labels are for.
	InnerNames []string `json:"innerNames"`
	// Before and After are its neighbours.
	Before *Shape `json:"before"`
	After  *Shape `json:"after"`
	// Index is its place among the Twins that have its tag and its parent.
	Index int `json:"index"`
	Twins int `json:"twins"`
}

// Chain is an element and then its ancestors.
type Chain []Shape

// Fit is how well a tag explains an element.
type Fit struct {
	// Evidence grows with each literal of the tag, and of those around it, that the page shows too.
	Evidence int
	// Conflicts counts the literals that the page does not show. A script may have changed them since.
	Conflicts int
	// Placed is true when the tag has the element's place among its siblings at every level of the source.
	Placed bool
}

func (f Fit) score() int {
	score := 4*f.Evidence - 24*f.Conflicts
	if f.Placed {
		score++
	}
	return score
}

// Compare returns the fit of a tag, or false if the tag cannot have made the element.
func Compare(tag *Tag, chain Chain) (Fit, bool) {
	if len(chain) == 0 || tag.Start < 0 {
		return Fit{}, false
	}
	if !tag.isNamed(chain[0]) || !tag.IsElement() {
		return Fit{}, false
	}

	fit := literals(tag, chain[0])
	fit.Placed = true
	for level := 1; level < len(chain); level++ {
		fit.Placed = fit.Placed && hasPlace(tag, chain[level-1])
		parent, direct := elementAround(tag)
		if parent == nil {
			break
		}

		level = skipWrappers(parent, chain, level, direct)
		if level == len(chain) {
			break
		}
		if !parent.isNamed(chain[level]) {
			return fit, false
		}

		outer := literals(parent, chain[level])
		if outer.Conflicts > 0 && !direct {
			break
		}
		fit.Evidence += 1 + outer.Evidence/2
		fit.Conflicts += outer.Conflicts
		tag = parent
	}
	return fit, true
}

func (t *Tag) isNamed(shape Shape) bool { return strings.EqualFold(t.Name, shape.Tag) }

// skipWrappers passes over the elements that a component or the parser may have put below a parent.
func skipWrappers(parent *Tag, chain Chain, level int, direct bool) int {
	for ; level < len(chain); level++ {
		mayBeWrapper := !direct || chain[level].Tag == "tbody"
		if parent.isNamed(chain[level]) || !mayBeWrapper {
			break
		}
	}
	return level
}

// elementAround returns the nearest ancestor that is an element, and whether the tag is sure to be its direct child.
func elementAround(tag *Tag) (parent *Tag, direct bool) {
	direct = true
	for parent = tag.Parent; parent != nil && !parent.IsElement(); parent = parent.Parent {
		direct = false
	}
	return parent, direct && parent != nil && !strings.Contains(parent.Name, "-")
}

func hasPlace(tag *Tag, shape Shape) bool {
	if tag.Parent == nil {
		return true
	}
	twins := slices.DeleteFunc(
		slices.Clone(tag.Parent.Children),
		func(other *Tag) bool { return other.Name != tag.Name },
	)
	if len(twins) == 1 {
		return true
	}
	// With no more twins in the page than are always there, the optional ones are absent.
	twins = slices.DeleteFunc(twins, func(twin *Tag) bool { return twin.Optional })
	return len(twins) == shape.Twins && slices.Index(twins, tag) == shape.Index
}

// count adds a literal of some weight, which the page either shows or contradicts.
func (f *Fit) count(agrees bool, weight int) {
	if agrees {
		f.Evidence += weight
	} else {
		f.Conflicts++
	}
}

// A Shape's attributes and texts are cut at these lengths, so longer ones cannot be compared.
const (
	maxAttributeLength = 300
	maxTextLength      = 2000
)

// literals compares what one tag has written out with an element.
func literals(tag *Tag, shape Shape) Fit {
	var fit Fit
	for _, class := range tag.Classes {
		fit.count(slices.Contains(shape.Classes, class), 2)
	}
	fit.countAttributes(tag, shape)

	comparesText := len(tag.Texts) > 0 && len(shape.Text) < maxTextLength && tag.Name != "textarea"
	switch {
	case comparesText && shape.Text == "" && strings.Contains(shape.Content, tag.Texts[0]):
		// A component has put the text deeper.
		fit.Evidence += 2
		return fit
	case comparesText:
		fit.count(showsTexts(tag, shape), 6)
	case shape.Text != "" && holdsOnlyElements(tag):
		fit.Conflicts++
	}

	fit.countChildren(tag, shape)
	return fit
}

func (f *Fit) countAttributes(tag *Tag, shape Shape) {
	for name, value := range tag.Attributes {
		actual, present := shape.Attributes[name]
		switch {
		case name == "id":
			f.count(actual == value, 8)
		case !present:
		case name == "src" || name == "href" || name == "value":
			// Bundlers and users rewrite these, so a difference means nothing.
			if actual == value {
				f.Evidence += 3
			}
		case len(value) < maxAttributeLength:
			f.count(actual == value, 3)
		}
	}
}

func (f *Fit) countChildren(tag *Tag, shape Shape) {
	if len(tag.Children) > 0 && slices.Contains(shape.Children, tag.Children[0].Name) {
		f.Evidence++
	}
	for _, child := range first(tag.Children, 4) {
		if len(child.Texts) > 0 && len(child.Texts[0]) > 2 && strings.Contains(shape.Content, child.Texts[0]) {
			f.Evidence += 2
		}
	}
}

// showsTexts reports an element that has the tag's texts, and others only if the tag also holds an expression.
func showsTexts(tag *Tag, shape Shape) bool {
	shown := withoutSpaces(shape.Text)
	if !tag.Computed {
		return shown == withoutSpaces(strings.Join(tag.Texts, ""))
	}
	isMissing := func(text string) bool { return !strings.Contains(shown, withoutSpaces(text)) }
	return !slices.ContainsFunc(tag.Texts, isMissing)
}

func holdsOnlyElements(tag *Tag) bool {
	mayHoldText := len(tag.Texts) > 0 || tag.Computed || slices.ContainsFunc(tag.Children, isComponent)
	return len(tag.Children) > 0 && !mayHoldText
}

// Best returns the tags that fit an element best, with their fit. More than one is a tie.
func Best(tags []*Tag, chain Chain) (best []*Tag, bestFit Fit) {
	for _, tag := range tags {
		fit, ok := Compare(tag, chain)
		if !ok {
			continue
		}
		switch {
		case best == nil || fit.score() > bestFit.score():
			best, bestFit = []*Tag{tag}, fit
		case fit.score() == bestFit.score():
			best = append(best, tag)
		}
	}
	return best, bestFit
}

// Descendants lists the tags that lie a number of levels below one.
func Descendants(root *Tag, levels int) []*Tag {
	tags := []*Tag{root}
	for range levels {
		var next []*Tag
		for _, tag := range tags {
			next = append(next, tag.Children...)
		}
		tags = next
	}
	return tags
}
