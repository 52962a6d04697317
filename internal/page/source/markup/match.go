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
	if len(chain) == 0 || tag.Start < 0 || !strings.EqualFold(tag.Name, chain[0].Tag) || !tag.IsElement() {
		return Fit{}, false
	}
	fit := Fit{Placed: true}
	fit.Evidence, fit.Conflicts = literals(tag, chain[0])
	for level := 1; level < len(chain); level++ {
		fit.Placed = fit.Placed && hasPlace(tag, chain[level-1])
		parent, direct := elementAround(tag)
		// A component or the parser can put elements between the two.
		for parent != nil && level < len(chain) && !strings.EqualFold(parent.Name, chain[level].Tag) && (!direct || chain[level].Tag == "tbody") {
			level++
		}
		if parent == nil || level == len(chain) {
			break
		} else if !strings.EqualFold(parent.Name, chain[level].Tag) {
			return fit, false
		}
		evidence, conflicts := literals(parent, chain[level])
		if conflicts > 0 && !direct {
			break
		}
		fit.Evidence, fit.Conflicts, tag = fit.Evidence+1+evidence/2, fit.Conflicts+conflicts, parent
	}
	return fit, true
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
		func(sibling *Tag) bool { return sibling.Name != tag.Name },
	)
	if len(twins) == 1 {
		return true
	}
	// With no more twins in the page than are always there, the optional ones are absent.
	twins = slices.DeleteFunc(twins, func(twin *Tag) bool { return twin.Optional })
	return len(twins) == shape.Twins && slices.Index(twins, tag) == shape.Index
}

func literals(tag *Tag, shape Shape) (evidence, conflicts int) {
	count := func(agrees bool, weight int) {
		if agrees {
			evidence += weight
		} else {
			conflicts++
		}
	}
	for _, class := range tag.Classes {
		count(slices.Contains(shape.Classes, class), 2)
	}
	for name, value := range tag.Attributes {
		actual, present := shape.Attributes[name]
		switch {
		case name == "id":
			count(actual == value, 8)
		case name == "src" || name == "href" || name == "value": // bundlers and users rewrite these
			if present && actual == value {
				evidence += 3
			}
		case present && len(value) < 300:
			count(actual == value, 3)
		}
	}
	if len(tag.Texts) > 0 && len(shape.Text) < 2000 && tag.Name != "textarea" {
		shown := strings.ReplaceAll(shape.Text, " ", "")
		if shown == "" && strings.Contains(shape.Content, tag.Texts[0]) { // a component has put the text deeper
			return evidence + 2, conflicts
		}
		written := strings.ReplaceAll(strings.Join(tag.Texts, ""), " ", "")
		partly := !slices.ContainsFunc(
			tag.Texts,
			func(text string) bool { return !strings.Contains(shown, strings.ReplaceAll(text, " ", "")) },
		)
		count(shown == written || tag.Computed && partly, 6)
	} else if shape.Text != "" && len(tag.Texts) == 0 && !tag.Computed && len(tag.Children) > 0 && !slices.ContainsFunc(tag.Children, func(c *Tag) bool { return !c.IsElement() }) {
		conflicts++
	}
	if len(tag.Children) > 0 && slices.Contains(shape.Children, tag.Children[0].Name) {
		evidence++
	}
	for _, child := range tag.Children[:min(len(tag.Children), 4)] {
		if len(child.Texts) > 0 && len(child.Texts[0]) > 2 && strings.Contains(shape.Content, child.Texts[0]) {
			evidence += 2
		}
	}
	return evidence, conflicts
}

// Best returns the tags that fit an element best, with their fit. More than one is a tie.
func Best(tags []*Tag, chain Chain) (best []*Tag, bestFit Fit) {
	for _, tag := range tags {
		switch fit, ok := Compare(tag, chain); {
		case !ok:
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
