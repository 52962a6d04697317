package source

import (
	"regexp"
	"slices"
	"strings"

	"sightline/browser"
	"sightline/internal/page/source/markup"
)

// This file places the rules that no stylesheet of the project holds: utility classes, and CSS-in-JS.

var (
	escapedClass = regexp.MustCompile(`\.((?:\\[0-9a-fA-F]{2} ?|\\.|[\w-]|[^\x00-\x7f])+)`)
	escape       = regexp.MustCompile(`\\3(\d) ?|\\(.)`)
	// Tailwind names itself in a comment, and UnoCSS in the address of its sheet.
	utilityMarks = []string{"tailwindcss", "--tw-", "--un-"}
)

// HasUtilities reports a sheet that Tailwind or UnoCSS has made.
func HasUtilities(sheet browser.SheetInfo) bool {
	return strings.Contains(sheet.DevID, "uno") ||
		slices.ContainsFunc(utilityMarks, func(mark string) bool { return strings.Contains(sheet.Text, mark) })
}

// utilityClass is the class of the element that a generated rule is for, or "".
func (s *Subject) utilityClass(rule browser.Rule, sheet browser.SheetInfo) string {
	if !HasUtilities(sheet) {
		return ""
	}

	// The class of a variant holds its condition, so it is the longest.
	longest := ""
	for _, found := range escapedClass.FindAllStringSubmatch(rule.Selector, -1) {
		if len(found[1]) > len(longest) {
			longest = found[1]
		}
	}

	class := escape.ReplaceAllString(longest, "$1$2")
	if !slices.Contains(s.shape().Classes, class) {
		return ""
	}
	return class
}

// classSite finds where a class name is written: on the element's tag, on a use of its component,
// or among its variants. A class that a library gave has no place.
func (s *Subject) classSite(class string) Site {
	trail := s.ownTrail()
	if len(trail) == 0 {
		return s.classSiteInCall(class)
	}

	for _, w := range trail {
		if i := classIndex(w.opening(), class); i >= 0 {
			return w.placeAt(w.tag.Start + i).site()
		}
	}
	for _, w := range trail {
		if at, ok := s.inClassLists(w, class); ok {
			return at.site()
		}
	}
	return Site{}
}

// classSiteInCall serves an element that was made by a call, such as h("p", {class: …}).
func (s *Subject) classSiteInCall(class string) Site {
	const reach = 400

	call, ok := s.placeOf(s.Location.Site)
	if !ok || s.Location.Confidence == Ancestor {
		return Site{}
	}
	i := classIndex(call.ahead(reach), class)
	if i < 0 {
		return Site{}
	}
	return call.placeAt(call.offset + i).site()
}

// ownTrail is the part of the trail whose tags can give the element itself a class or a style.
func (s *Subject) ownTrail() []written {
	if s.Location.Confidence == Ancestor {
		return nil
	}

	trail := s.trail()
	for i, w := range trail {
		if !takesClassesFromUse(w.tag) {
			return trail[:i+1]
		}
	}

	// Where the framework names no call sites, the place to edit is the use.
	if len(trail) != 1 || s.Location.EditAt == nil {
		return trail
	}
	if at, ok := s.placeOf(*s.Location.EditAt); ok && at.tag() != nil {
		trail = append(trail, written{file: at.file, tag: at.tag()})
	}
	return trail
}

// takesClassesFromUse reports a tag to which the use of its component may add classes.
func takesClassesFromUse(tag *markup.Tag) bool {
	// Vue hands a component's class to its root element unasked.
	isRoot := tag.Parent == nil || tag.IsTemplateRoot()
	return isRoot || tag.HasComputedClasses() || !tag.IsElement()
}

// maxNames is how many of the names in a tag are looked up.
const maxNames = 20

var identifiers = regexp.MustCompile(`[A-Za-z_$][\w$]*`)

// inClassLists looks in the lists of classes that a tag names, such as buttonVariants.
func (s *Subject) inClassLists(w written, class string) (place, bool) {
	_, expression, hasClass := strings.Cut(w.opening(), "class")
	if !hasClass {
		return place{}, false
	}

	names := identifiers.FindAllString(quotedCode.ReplaceAllString(expression, ""), maxNames)
	for _, f := range s.withImports(w.file) {
		for _, name := range names {
			start, code := declarationOf(f.text, name)
			if i := classIndex(code, class); i >= 0 {
				return f.placeAt(start + i), true
			}
		}
	}
	return place{}, false
}

var (
	quotedCode     = regexp.MustCompile(`'[^']*'`)
	declarationEnd = regexp.MustCompile("\n(?:[})\\]`]|export |const |function |</script>)")
)

// declarationOf returns the code that declares a name, and its offset. It trusts the file to be indented.
func declarationOf(text, name string) (start int, code string) {
	for _, after := range []string{" =", ":", "="} {
		start = strings.Index(text, "const "+name+after)
		if start >= 0 {
			code = text[start:]
			if end := declarationEnd.FindStringIndex(code); end != nil {
				code = code[:end[0]]
			}
			return start, code
		}
	}
	return 0, ""
}

// classIndex is the first offset at which a class name stands in code by itself, or -1.
func classIndex(code, class string) int {
	const around = " \t\n\"'`{}"
	for _, start := range occurrences(code, class) {
		end := start + len(class)
		beginsWord := start > 0 && strings.IndexByte(around, code[start-1]) >= 0
		endsWord := end == len(code) || strings.IndexByte(around+"$", code[end]) >= 0
		if beginsWord && endsWord {
			return start
		}
	}
	return -1
}

var (
	styleProp  = regexp.MustCompile(`\s(?:sx|css)=\{`)
	styledCall = regexp.MustCompile(`^[^=]*=\s*(?:styled|css)\b`)
)

// scriptedRuleSite places a rule of emotion or styled-components: at a style prop, or at the styled(…) of a tag.
func (s *Subject) scriptedRuleSite(rule browser.Rule) Site {
	isSelected := func(class string) bool { return strings.Contains(rule.Selector, "."+class) }
	if !slices.ContainsFunc(s.shape().Classes, isSelected) {
		return Site{}
	}

	for _, w := range s.ownTrail() {
		prop := styleProp.FindStringIndex(w.opening())
		if prop != nil && declaresAny(w.opening()[prop[0]:], rule) {
			return w.placeAt(w.tag.Start + prop[0] + 1).site()
		}
		if at, ok := s.styledDefinition(w, rule); ok {
			return at.site()
		}
	}
	return Site{}
}

// styledDefinition finds the styled(…) or css that a tag is named after, or that its attributes name.
func (s *Subject) styledDefinition(w written, rule browser.Rule) (place, bool) {
	ownName := w.tag.Name[strings.LastIndexByte(w.tag.Name, '.')+1:]
	attributes := w.opening()[1+len(w.tag.Name):]
	names := slices.Concat([]string{ownName}, identifiers.FindAllString(attributes, maxNames))

	for _, f := range s.withImports(w.file) {
		for _, name := range names {
			start, code := declarationOf(f.text, name)
			if styledCall.MatchString(code) && declaresAny(code, rule) {
				return f.placeAt(start), true
			}
		}
	}
	return place{}, false
}

// shorthands are the starts of the properties that sx lets one write by a short name.
var shorthands = map[string]*regexp.Regexp{
	"padding":    regexp.MustCompile(`\bp[xytrbl]?:`),
	"margin":     regexp.MustCompile(`\bm[xytrbl]?:`),
	"background": regexp.MustCompile(`\bbgcolor:`),
	"font":       regexp.MustCompile(`\btypography:`),
}

// declaresAny reports code that sets one of a rule's properties, in either spelling.
func declaresAny(code string, rule browser.Rule) bool {
	withoutHyphens := strings.ToLower(strings.ReplaceAll(code, "-", ""))
	return slices.ContainsFunc(rule.Declarations, func(d browser.Declaration) bool {
		if strings.Contains(withoutHyphens, strings.ReplaceAll(d.Name, "-", "")+":") {
			return true
		}
		family, _, _ := strings.Cut(d.Name, "-")
		short := shorthands[family]
		return short != nil && short.MatchString(code)
	})
}
