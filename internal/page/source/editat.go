package source

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sightline/internal/page/source/markup"
)

// written is a tag in its file.
type written struct {
	*file
	tag *markup.Tag
}

func (w written) place() place    { return place{w.file, w.tag.Start} }
func (w written) opening() string { return w.tag.Opening(w.text) }
func (w written) inner() string   { return w.tag.Inner(w.text) }

// trail lists the element's own tag, and then the uses of the components around it, as far as they are tags.
func (s *Subject) trail() []written {
	var trail []written
	for _, site := range append([]Site{s.Location.Site}, s.Location.UsedAt...) {
		at, ok := s.placeOf(site)
		if !ok {
			break
		}
		tag := markup.At(at.writtenTags(), at.text, at.offset)
		if tag == nil {
			break
		}
		trail = append(trail, written{at.file, tag})
	}
	return trail
}

// editAt is the place that a developer would most likely edit, or nil if that is the element's own.
func (s *Subject) editAt() *Site {
	at, ok := s.placeToEdit()
	if !ok {
		return nil
	}
	site := at.site()
	if site.File == s.Location.File && site.Line == s.Location.Line {
		return nil
	}
	site.Component = componentAround(at)
	return &site
}

func (s *Subject) placeToEdit() (place, bool) {
	trail, label := s.trail(), s.label()
	if len(trail) == 0 {
		return place{}, false
	}
	last := 0
	for last+1 < len(trail) && s.onlyPassesOn(trail[last]) {
		last++
	}
	for i, w := range trail {
		if at, ok := w.gives(label); ok && (i != last || !tableName.MatchString(w.tag.Name)) {
			return at, true
		}
		// A cell belongs to its column, even where the rows are written out further up.
		if i == last {
			if at, ok := s.columnOf(trail[last:]); ok {
				return at, true
			}
		}
	}
	w := trail[last]
	switch {
	case s.Location.Confidence == Ancestor:
		if at, ok := s.outputOf(w); ok {
			return at, true
		}
		if at, ok := s.textInProject(); ok {
			return at, true
		}
		if at, ok := s.callThatMadeIt(); ok {
			return at, true
		}
	case !w.tag.IsElement() || strings.Contains(w.tag.Name, "-"):
		if at, ok := w.configures(label); ok {
			return at, true
		}
	}
	// With no call sites to follow, the use that gave the text is looked for.
	if last == len(trail)-1 && (len(trail) == 1 || s.onlyPassesOn(w)) && !isTemplateName(w.name) {
		if at, ok := s.useInProject(w, label); ok {
			return at, true
		}
	}
	return w.place(), true
}

const maxLabel = 400

// label is the text by which a person knows the element.
func (s *Subject) label() string {
	shape := s.chain[0]
	label := cmp.Or(
		shape.Text,
		shape.Content,
		shape.Attributes["placeholder"],
		shape.Attributes["alt"],
		shape.Attributes["aria-label"],
	)
	if len(label) > maxLabel ||
		!strings.ContainsFunc(label, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return ""
	}
	return label
}

// gives finds a label where a tag has it written out: as its text, or in an attribute.
func (w written) gives(label string) (place, bool) {
	if label == "" {
		return place{}, false
	}
	if len(w.tag.Texts) > 0 && makesUp(w.tag.Texts, label) {
		return w.place(), true
	}
	for name, value := range w.tag.Attributes {
		if value == label && !isKey(name) {
			return w.place(), true
		}
	}
	// In a list that is written into an attribute, the entry is the place.
	if found := quotedIn(w.opening(), label); len(found) == 1 && isShown(w.opening()[:found[0]]) {
		return place{w.file, w.tag.Start + found[0]}, true
	}
	return place{}, false
}

// isShown is false where the code before a string compares it, or makes it a key.
func isShown(before string) bool {
	return !strings.HasSuffix(strings.TrimSpace(before), "==") && !isKey(nameBefore(before))
}

// isKey reports the name of a value that identifies a thing, and is not shown.
func isKey(name string) bool {
	return slices.Contains([]string{"id", "key", "ref", "to", "href", "type"}, name)
}

// makesUp reports runs of text that are all in a label, and are a good part of it.
func makesUp(runs []string, label string) bool {
	length := 0
	for _, run := range runs {
		if !strings.Contains(label, run) {
			return false
		}
		length += len(run)
	}
	return 3*length >= len(label)
}

// quotedIn lists the offsets at which a text stands in code as a whole string.
func quotedIn(code, text string) []int {
	var offsets []int
	for from := 0; ; {
		i := strings.Index(code[from:], text)
		if i < 0 {
			return offsets
		}
		start, end := from+i, from+i+len(text)
		if start > 0 && end < len(code) && code[start-1] == code[end] && strings.ContainsRune("\"'`", rune(code[end])) {
			offsets = append(offsets, start-1)
		}
		from = end
	}
}

var lastName = regexp.MustCompile(`([\w-]+)["']?\s*[:=]\s*\{?\s*$`)

// nameBefore is the property or attribute that some code ends with, as label in `{ label: `.
func nameBefore(code string) string {
	if found := lastName.FindStringSubmatch(code[max(0, len(code)-60):]); found != nil {
		return found[1]
	}
	return ""
}

var (
	forwardsProps = regexp.MustCompile(
		`\{\s*\.\.\.(?:\$\$)?(?:props|rest\w*|others?|attrs|attributes)\s*\}|v-bind="[^"]*(?:\$attrs|[pP]rops|forwarded)`,
	)
	slot     = regexp.MustCompile(`\{[^<>{}]*\bchildren\b[^<>{}]*\}|<slot\s*/?>|<ng-content`)
	onlySlot = regexp.MustCompile(
		`^\s*(?:\{(?:\w+\.)?children\}|\{@render children\??\.?\(\)\}|<(?:slot|ng-content)[^>]*>(?:\s*</[\w-]+>)?)\s*$`,
	)
	// Kits such as shadcn/ui copy their components to this folder, and leave them alone there.
	kitFolder = regexp.MustCompile(`(?:^|/)(?:components|packages|lib|shared)/ui/`)
)

// onlyPassesOn reports a tag of a shared component, which shows what each use gives it.
func (s *Subject) onlyPassesOn(w written) bool {
	switch {
	case kitFolder.MatchString(w.name):
		return true
	case len(w.tag.Texts) > 0:
		return false
	case s.chain[0].Text != "" && slot.MatchString(w.inner()) && len(w.tag.Inside()) <= 4:
		return true
	case onlySlot.MatchString(w.inner()):
		// A layout holds only its children too, and is edited where it is written.
		return forwardsProps.MatchString(w.opening()) || strings.Contains(w.opening(), "props.class")
	case strings.TrimSpace(w.inner()) != "":
		return false
	}
	return forwardsProps.MatchString(w.opening()) ||
		len(w.tag.Dynamic) > 1 && s.isWidelyUsed(componentAround(w.place()))
}

// isWidelyUsed reports a component that three files or more use.
func (s *Subject) isWidelyUsed(component string) bool {
	if component == "" {
		return false
	}
	users := 0
	for _, f := range s.projectFiles(componentName) {
		if slices.ContainsFunc(
			[]string{" ", "\n", ">"},
			func(end string) bool { return strings.Contains(f.text, "<"+component+end) },
		) {
			users++
		}
	}
	return users >= 3
}

// configures finds a label that a component takes from its settings: a child such as <el-tab-pane label>, or a list in the file.
func (w written) configures(label string) (place, bool) {
	if label == "" {
		return place{}, false
	}
	var found []place
	for _, tag := range w.tag.Inside() {
		if at, ok := (written{w.file, tag}).gives(label); ok && !isPlainElement(tag) && len(tag.Texts) == 0 {
			found = append(found, at)
		}
	}
	if found == nil && !w.tag.Computed {
		for _, offset := range quotedIn(w.text, label) {
			if slices.Contains(
				[]string{"label", "title", "text", "name", "header", "description"},
				nameBefore(w.text[:offset]),
			) {
				found = append(found, place{w.file, offset})
			}
		}
	}
	return onlyOne(found)
}

func isPlainElement(tag *markup.Tag) bool { return tag.IsElement() && !strings.Contains(tag.Name, "-") }

func onlyOne(found []place) (place, bool) {
	if len(found) != 1 {
		return place{}, false
	}
	return found[0], true
}
