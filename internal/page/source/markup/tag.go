// Package markup finds the tags in source files of any kind, and matches an element of a page to one of them.
package markup

import (
	"regexp"
	"slices"
	"strings"
)

// Tag is one opening tag of a source file.
type Tag struct {
	Name string
	// Start and End are the byte offsets of its "<" and of the end of its ">".
	Start, End int
	// Close is the offset of its closing tag, or 0 if it has none.
	Close int
	// Attributes holds those with a literal value, and Classes the literal class names.
	Attributes map[string]string
	Classes    []string
	// Dynamic holds the attributes whose value is computed, each with the literal pieces of that.
	Dynamic map[string][]string
	// MaybeClasses are the class names that an expression or a condition mentions.
	MaybeClasses []string
	// AnyName is true for a tag whose element is chosen when it runs, as by <component :is> or a variable.
	AnyName bool
	// Spreads is true when an expression may give it any attribute.
	Spreads bool
	// Texts are the literal runs of text directly inside it.
	Texts []string
	// Phrases are texts that it may show: those under a condition, and the strings in its expressions.
	Phrases []string
	// Outputs are the expressions of a template that write directly into it.
	Outputs []Span
	// words are those of its Outputs. A helper that is told `:email` writes a field of that name.
	words []string
	// Computed is true when it also holds an expression.
	Computed bool
	// Optional is true when a condition or a loop decides how often it appears in its parent.
	Optional bool
	Parent   *Tag
	Children []*Tag

	branch *branch
	// The tags at the top of a template have no parent to list them.
	rootBefore, rootAfter *Tag
}

// Span is a part of a file, by byte offsets.
type Span struct{ Start, End int }

// branch is a part of a file that is rendered as a whole, or not at all. The file itself is the nil branch.
type branch struct{ parent *branch }

// implies reports whether other is rendered whenever b is.
func (b *branch) implies(other *branch) bool {
	for ; b != nil; b = b.parent {
		if b == other {
			return true
		}
	}
	return other == nil
}

func newTag(name string, start int) *Tag {
	return &Tag{Name: name, Start: start, Attributes: map[string]string{}, Dynamic: map[string][]string{}}
}

var notElements = strings.Fields("template slot component ng-container ng-template ng-content transition teleport")

// IsElement reports a tag that becomes an element of the same name, unlike a component or a fragment.
func (t *Tag) IsElement() bool {
	isLowerCase := t.Name[0] >= 'a' && t.Name[0] <= 'z'
	return isLowerCase && !strings.ContainsAny(t.Name, ".:") && !slices.Contains(notElements, t.Name)
}

func isComponent(tag *Tag) bool { return !tag.IsElement() }

// IsTemplateRoot reports a tag at the top of a Vue component's template.
func (t *Tag) IsTemplateRoot() bool {
	return t.Parent != nil && t.Parent.Name == "template" && t.Parent.Parent == nil
}

// HasComputedClasses reports a tag to which an expression may give any class.
func (t *Tag) HasComputedClasses() bool {
	_, computed := t.Dynamic["class"]
	return computed || t.Spreads
}

func (t *Tag) adopt(child *Tag) {
	child.Parent = t
	t.Children = append(t.Children, child)
}

// Opening is the tag as it is written in its file's text.
func (t *Tag) Opening(text string) string { return text[t.Start:t.End] }

// Inner is what is written between the tag and its closing tag.
func (t *Tag) Inner(text string) string { return text[t.End:max(t.End, t.Close)] }

// Inside lists the tags that the tag holds, at any depth.
func (t *Tag) Inside() []*Tag {
	var all []*Tag
	for _, child := range t.Children {
		all = append(all, child)
		all = append(all, child.Inside()...)
	}
	return all
}

var quoted = regexp.MustCompile("\"([^\"]*)\"|'([^'\n]*)'|`([^`]*)`|\\(:(\\w+)")

// stringsIn lists the contents of the quoted strings in some code, and the Ruby symbols that a call begins with.
func stringsIn(code string) []string {
	var found []string
	for _, match := range quoted.FindAllStringSubmatch(code, 50) {
		if text := squash(match[1] + match[2] + match[3] + match[4]); text != "" {
			found = append(found, text)
		}
	}
	return found
}

func squash(text string) string { return strings.Join(strings.Fields(text), " ") }

// At returns the tag whose "<" or name is at an offset.
func At(tags []*Tag, text string, offset int) *Tag {
	for _, tag := range tags {
		if tag.Start <= offset && offset <= tag.Start+len(tag.Name) {
			return tag
		}
	}
	// The scan may have taken it for a comment or a comparison.
	for _, start := range []int{offset, offset - 1} {
		if start >= 0 && start < len(text) && text[start] == '<' {
			if tag, _ := openingTag(text, start); tag != nil {
				return tag
			}
		}
	}
	return nil
}

var word = regexp.MustCompile(`[\pL\pN]{3,}`)

// Words lists the distinct words of a text or of code, in lower case.
func Words(text string) []string {
	words := word.FindAllString(strings.ToLower(text), 60)
	slices.Sort(words)
	return slices.Compact(words)
}

// CountShared counts the words that are also among the others.
func CountShared(words, others []string) int {
	count := 0
	for _, word := range words {
		if slices.Contains(others, word) {
			count++
		}
	}
	return count
}

func withoutSpaces(text string) string { return strings.ReplaceAll(text, " ", "") }

// first is the start of a list, up to a length.
func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }
