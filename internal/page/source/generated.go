package source

import (
	"path"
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
	classes := escapedClass.FindAllStringSubmatch(rule.Selector, -1)
	// The class of a variant holds its condition, so it is the longest.
	slices.SortStableFunc(classes, func(a, b []string) int { return len(b[1]) - len(a[1]) })
	for _, found := range classes[:min(len(classes), 1)] {
		if class := escape.ReplaceAllString(found[1], "$1$2"); slices.Contains(s.chain[0].Classes, class) {
			return class
		}
	}
	return ""
}

// classSite finds where a class name is written: on the element's tag, on a use of its component, or among its variants.
// A class that a library gave has no place.
func (s *Subject) classSite(class string) Site {
	trail := s.ownTrail()
	if len(trail) == 0 {
		// The element was made by a call, such as h("p", {class: …}).
		if at, ok := s.placeOf(s.Location.Site); ok && s.Location.Confidence != Ancestor {
			if found := wordIn(at.text[at.offset:min(len(at.text), at.offset+400)], class); found != nil {
				return place{at.file, at.offset + found[0]}.site()
			}
		}
		return Site{}
	}
	for _, w := range trail {
		if found := wordIn(w.opening(), class); found != nil {
			return place{w.file, w.tag.Start + found[0]}.site()
		}
	}
	for _, w := range trail {
		if at, ok := s.inClassLists(w, class); ok {
			return at.site()
		}
	}
	return Site{}
}

// ownTrail is the part of the trail whose tags can give the element itself a class or a style.
func (s *Subject) ownTrail() []written {
	if s.Location.Confidence == Ancestor {
		return nil
	}
	trail := s.trail()
	for i, w := range trail {
		// Vue hands a component's class to its root element unasked.
		isRoot := w.tag.Parent == nil || w.tag.Parent.Name == "template" && w.tag.Parent.Parent == nil
		if _, computed := w.tag.Dynamic["class"]; !computed && !w.tag.Spreads && w.tag.IsElement() && !isRoot {
			return trail[:i+1]
		}
	}
	if edit := s.Location.EditAt; edit != nil && len(trail) == 1 {
		if at, ok := s.placeOf(*edit); ok {
			if tag := markup.At(at.tags(), at.text, at.offset); tag != nil {
				trail = append(trail, written{at.file, tag})
			}
		}
	}
	return trail
}

var identifiers = regexp.MustCompile(`[A-Za-z_$][\w$]*`)

// inClassLists looks in the lists of classes that a tag names, such as buttonVariants.
func (s *Subject) inClassLists(w written, class string) (place, bool) {
	_, expression, computed := strings.Cut(w.opening(), "class")
	if !computed {
		return place{}, false
	}
	names := identifiers.FindAllString(quotedCode.ReplaceAllString(expression, ""), 20)
	for _, f := range s.withImports(w.file) {
		for _, name := range names {
			start, code := declarationOf(f.text, name)
			if found := wordIn(code, class); found != nil {
				return place{f, start + found[0]}, true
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

// wordIn lists the offsets at which a class name stands in code by itself.
func wordIn(code, word string) []int {
	const around = " \t\n\"'`{}"
	var offsets []int
	for from := 0; ; {
		i := strings.Index(code[from:], word)
		if i < 0 {
			return offsets
		}
		start, end := from+i, from+i+len(word)
		if start > 0 && strings.ContainsRune(around, rune(code[start-1])) &&
			(end == len(code) || strings.ContainsRune(around+"$", rune(code[end]))) {
			offsets = append(offsets, start)
		}
		from = end
	}
}

var (
	styleProp  = regexp.MustCompile(`\s(?:sx|css)=\{`)
	styledCall = regexp.MustCompile(`^[^=]*=\s*(?:styled|css)\b`)
)

// scriptedRuleSite places a rule of emotion or styled-components: at a style prop, or at the styled(…) that a tag names.
func (s *Subject) scriptedRuleSite(rule browser.Rule) Site {
	forElement := slices.ContainsFunc(
		s.chain[0].Classes,
		func(class string) bool { return strings.Contains(rule.Selector, "."+class) },
	)
	if !forElement {
		return Site{}
	}
	for _, w := range s.ownTrail() {
		if found := styleProp.FindStringIndex(w.opening()); found != nil && declaresAny(w.opening()[found[0]:], rule) {
			return place{w.file, w.tag.Start + found[0] + 1}.site()
		}
		names := append(
			[]string{strings.TrimPrefix(path.Ext("."+w.tag.Name), ".")},
			identifiers.FindAllString(w.opening()[1+len(w.tag.Name):], 20)...)
		for _, f := range s.withImports(w.file) {
			for _, name := range names {
				if start, code := declarationOf(f.text, name); styledCall.MatchString(code) && declaresAny(code, rule) {
					return place{f, start}.site()
				}
			}
		}
	}
	return Site{}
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
	bare := strings.ToLower(strings.ReplaceAll(code, "-", ""))
	return slices.ContainsFunc(rule.Declarations, func(d browser.Declaration) bool {
		family, _, _ := strings.Cut(d.Name, "-")
		short := shorthands[family]
		return strings.Contains(bare, strings.ReplaceAll(d.Name, "-", "")+":") ||
			short != nil && short.MatchString(code)
	})
}
