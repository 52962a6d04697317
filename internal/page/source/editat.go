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

func (w written) place() place    { return w.placeAt(w.tag.Start) }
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
		trail = append(trail, written{file: at.file, tag: tag})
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
	trail := s.trail()
	if len(trail) == 0 {
		return place{}, false
	}

	// The tag that decides is the first that does more than pass on what its use gives it.
	deciding := 0
	for deciding+1 < len(trail) && s.onlyPassesOn(trail[deciding]) {
		deciding++
	}

	label := s.label()
	if at, ok := s.labelInTrail(trail, deciding, label); ok {
		return at, true
	}
	w := trail[deciding]
	if at, ok := s.givenElsewhere(w, label); ok {
		return at, true
	}

	// With no call sites to follow, the use that gave the text is looked for.
	trailEndsEarly := deciding == len(trail)-1 && (len(trail) == 1 || s.onlyPassesOn(w))
	if trailEndsEarly && !isTemplateName(w.name) {
		if at, ok := s.useInProject(w, label); ok {
			return at, true
		}
	}
	return w.place(), true
}

// labelInTrail finds the innermost tag that has the label written out, or the column of a table's cell.
func (s *Subject) labelInTrail(trail []written, deciding int, label string) (place, bool) {
	for i, w := range trail {
		isDecidingTable := i == deciding && tableName.MatchString(w.tag.Name)
		if at, ok := w.gives(label); ok && !isDecidingTable {
			return at, true
		}
		if i != deciding {
			continue
		}
		// A cell belongs to its column, even where the rows are written out further up.
		if at, ok := s.columnOf(trail[deciding:]); ok {
			return at, true
		}
	}
	return place{}, false
}

// givenElsewhere serves an element that a helper or a component made, and that has no tag of its own in the project.
func (s *Subject) givenElsewhere(w written, label string) (place, bool) {
	if s.Location.Confidence == Ancestor {
		if at, ok := s.outputOf(w); ok {
			return at, true
		}
		if at, ok := s.textInProject(); ok {
			return at, true
		}
		return s.callThatMadeIt()
	}
	if isPlainElement(w.tag) {
		return place{}, false
	}
	return w.configures(label)
}

const maxLabel = 400

// label is the text by which a person knows the element.
func (s *Subject) label() string {
	shape := s.shape()
	given := shape.Attributes
	label := cmp.Or(shape.Text, shape.Content, given["placeholder"], given["alt"], given["aria-label"])
	if len(label) > maxLabel || !strings.ContainsFunc(label, isLetterOrDigit) {
		return ""
	}
	return label
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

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
		return w.placeAt(w.tag.Start + found[0]), true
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
	for _, start := range occurrences(code, text) {
		end := start + len(text)
		if start == 0 || end == len(code) {
			continue
		}
		if quote := code[start-1]; quote == code[end] && strings.IndexByte("\"'`", quote) >= 0 {
			offsets = append(offsets, start-1)
		}
	}
	return offsets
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
	case s.shape().Text != "" && slot.MatchString(w.inner()) && len(w.tag.Inside()) <= 4:
		return true
	case onlySlot.MatchString(w.inner()):
		// A layout holds only its children too, and is edited where it is written.
		return forwardsProps.MatchString(w.opening()) || strings.Contains(w.opening(), "props.class")
	case strings.TrimSpace(w.inner()) != "":
		return false
	}

	if forwardsProps.MatchString(w.opening()) {
		return true
	}
	return len(w.tag.Dynamic) > 1 && s.isWidelyUsed(componentAround(w.place()))
}

// isWidelyUsed reports a component that three files or more use.
func (s *Subject) isWidelyUsed(component string) bool {
	if component == "" {
		return false
	}

	users := 0
	opening := "<" + component
	for _, f := range s.projectFiles(componentName) {
		usedWithProps := strings.Contains(f.text, opening+" ") || strings.Contains(f.text, opening+"\n")
		if usedWithProps || strings.Contains(f.text, opening+">") {
			users++
		}
	}
	return users >= 3
}

// labelSettings are the names under which a component's settings give a label.
var labelSettings = []string{"label", "title", "text", "name", "header", "description"}

// configures finds a label that a component takes from its settings:
// a child such as <el-tab-pane label>, or a list in the file.
func (w written) configures(label string) (place, bool) {
	var found []place
	for _, tag := range w.tag.Inside() {
		if isPlainElement(tag) || len(tag.Texts) > 0 {
			continue
		}
		child := written{file: w.file, tag: tag}
		if at, ok := child.gives(label); ok {
			found = append(found, at)
		}
	}
	if found != nil || w.tag.Computed {
		return onlyOne(found)
	}

	for _, offset := range quotedIn(w.text, label) {
		if slices.Contains(labelSettings, nameBefore(w.text[:offset])) {
			found = append(found, w.placeAt(offset))
		}
	}
	return onlyOne(found)
}

func isPlainElement(tag *markup.Tag) bool { return tag.IsElement() && !strings.Contains(tag.Name, "-") }
