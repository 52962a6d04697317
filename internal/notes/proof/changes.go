package proof

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/compare"
	"sightline/internal/page/source/cssfile"
	"sightline/pick"
)

// merge adds the changes that one more comparison of the same two pages has found.
func merge(all, more []compare.Change) []compare.Change {
	for _, change := range more {
		i := slices.IndexFunc(all, func(known compare.Change) bool {
			sameValues := known.From == change.From && known.To == change.To
			return sameValues && known.Kind == change.Kind && known.Selector == change.Selector &&
				known.Property == change.Property
		})
		switch {
		case i < 0:
			all = append(all, change)
		case change.OnSubject && !all[i].OnSubject:
			all[i] = change
		}
	}
	return all
}

// place is a box in a viewport that is scrolled so far.
type place struct {
	box    browser.Box
	scroll browser.Point
}

// sharedWith is the area that it has in common with a change's box.
// That counts from the page's corner or, in a fixed layer such as a dialog, from the viewport's.
func (p place) sharedWith(changed browser.Box) float64 {
	onPage := p.box
	onPage.X += p.scroll.X
	onPage.Y += p.scroll.Y
	return max(changed.Intersect(onPage).Area(), changed.Intersect(p.box).Area())
}

func (p place) touches(changed browser.Box) bool { return p.sharedWith(changed) > 0 }
func (p place) liesIn(changed browser.Box) bool  { return p.sharedWith(changed) > p.box.Area()/2 }
func (p place) holds(changed browser.Box) bool   { return p.sharedWith(changed) > changed.Area()/2 }

// laysOut matches the properties by which a box places or sizes those in it.
var laysOut = regexp.MustCompile(
	`^(class|display|padding|justify|align|place|flex|grid|(row-|column-)?gap|(min-|max-)?(width|height))`,
)

func markInArea(changes []compare.Change, area place) {
	for i := range changes {
		changes[i].OnSubject = slices.ContainsFunc(changes[i].Boxes, area.touches)
	}
}

// unmarkOverridden corrects a comparison that takes an ancestor's new value for inherited, where the subject has its own.
func unmarkOverridden(changes []compare.Change, was, now pick.Element, subject place) {
	if now.Frame != "" {
		return // its boxes count from another corner
	}
	for i, change := range changes {
		value, isKnown := was.Styles[change.Property]
		isKept := change.Kind == "style" && isKnown && value == now.Styles[change.Property]
		if isKept && len(change.Boxes) > 0 && !slices.ContainsFunc(change.Boxes, subject.holds) {
			changes[i].OnSubject = false
		}
	}
}

// unmarkSameTexts corrects a comparison that has paired a subject with another row, as after the rows were sorted.
func unmarkSameTexts(changes []compare.Change, seen observation) {
	for i, sighting := range seen.found {
		was := sighting.Was.Text
		isCutShort := strings.HasSuffix(was, "…")
		if was == "" || isCutShort || was != seen.now[i].Text {
			return
		}
	}
	for i, change := range changes {
		// An element's text has nothing of what its fields hold.
		isOfField := strings.HasPrefix(change.Selector, "input") || strings.HasPrefix(change.Selector, "select") ||
			strings.HasPrefix(change.Selector, "textarea")
		if change.Kind == "text" && !isOfField {
			changes[i].OnSubject = false
		}
	}
}

// editableAttributes are those of a description that a framework does not make up anew for each page.
var editableAttributes = []string{"aria-label", "type", "href", "alt", "title", "placeholder"}

// untoldChanges lists the differences between two descriptions of an element that no known change tells of.
// A class may be all that shows of an edit, as when it styles a hover or another size.
func untoldChanges(was, now pick.Element, known []compare.Change, isCompared bool) []compare.Change {
	var untold []compare.Change
	add := func(kind, property, from, to string) {
		if from != to && !differsOnlyBySecret(from, to) {
			change := compare.Change{Kind: kind, Property: property, From: from, To: to}
			change.Selector = now.Selector
			change.Count = 1
			change.OnSubject = true
			untold = append(untold, change)
		}
	}

	add("attribute", "tag", was.Tag, now.Tag)
	if slices.ContainsFunc(known, func(c compare.Change) bool { return c.OnSubject }) && isCompared {
		return untold
	}

	add("text", "", was.Text, now.Text)
	classesWere := writtenClasses(was)
	classesAre := writtenClasses(now)
	add("attribute", "class", missingFrom(classesAre, classesWere), missingFrom(classesWere, classesAre))
	if !isCompared {
		for _, name := range editableAttributes {
			add("attribute", name, was.Attributes[name], now.Attributes[name])
		}
		for _, name := range slices.Sorted(maps.Keys(was.Styles)) {
			if name != "width" && name != "height" { // those follow from whatever lies around
				add("style", name, was.Styles[name], now.Styles[name])
			}
		}
	}
	return untold
}

var secretMarks = strings.NewReplacer(regexp.QuoteMeta(scrub.Hidden), ".+", regexp.QuoteMeta(scrub.Redacted), ".+")

// differsOnlyBySecret reports a text that is the same as before, but for the secrets that were taken out of that.
func differsOnlyBySecret(was, now string) bool {
	literal := regexp.QuoteMeta(was)
	pattern := secretMarks.Replace(literal)
	if pattern == literal {
		return false
	}
	matches, err := regexp.MatchString("^"+pattern+"$", now)
	return err == nil && matches
}

// passingClass matches the classes that follow the mouse, the focus or a form's history, such as ng-touched.
// A variant such as hover:underline is written by hand.
var passingClass = regexp.MustCompile(`(?i)^[\w-]*(hover(ed)?|focus(ed)?|focus-?visible|touched|dirty|pristine)$`)

// writtenClasses leaves out the passing classes, and the hashes that change with a file's text.
func writtenClasses(e pick.Element) []string {
	var classes []string
	for class := range strings.FieldsSeq(e.Attributes["class"]) {
		class = strings.TrimPrefix(cssfile.Normalize("."+class), ".")
		if class != "" && !passingClass.MatchString(class) {
			classes = append(classes, class)
		}
	}
	return classes
}

// missingFrom joins the classes that a list lacks.
func missingFrom(list, classes []string) string {
	isListed := func(class string) bool { return slices.Contains(list, class) }
	return strings.Join(slices.DeleteFunc(slices.Clone(classes), isListed), " ")
}

// hasMovedInParent reports an element that has another size, or lies elsewhere in its parent or in that one's.
func hasMovedInParent(was, now pick.Element) bool {
	differ := func(a, b float64) bool { return math.Abs(a-b) >= 1 }
	if differ(was.Box.Width, now.Box.Width) || differ(was.Box.Height, now.Box.Height) {
		return true
	}
	for i := range min(len(was.Ancestors), len(now.Ancestors), 2) {
		outerWas, outerNow := was.Ancestors[i].Box, now.Ancestors[i].Box
		if differ(was.Box.X-outerWas.X, now.Box.X-outerNow.X) || differ(was.Box.Y-outerWas.Y, now.Box.Y-outerNow.Y) {
			return true
		}
	}
	return false
}

var number = regexp.MustCompile(`-?\d+(\.\d+)?`)

// isRounding reports a difference that comes of a zoomed or dense screen, on which a border is a whole number of pixels wide.
func isRounding(change compare.Change, revisit annotation.Revisit) bool {
	if !revisit.OwnTab || change.Kind != "style" || change.Edited {
		return false
	}
	if number.ReplaceAllString(change.From, "0") != number.ReplaceAllString(change.To, "0") {
		return false
	}

	numbersWere := numbersIn(change.From)
	numbersAre := numbersIn(change.To)
	isBorder := strings.HasPrefix(change.Property, "border") && strings.HasSuffix(change.Property, "width")
	for i, now := range numbersAre {
		if isBorder && now > 0 && revisit.PixelRatio > 0 {
			now = max(1, math.Floor(now*revisit.PixelRatio)) / revisit.PixelRatio
		}
		if math.Abs(now-numbersWere[i]) > 0.02 {
			return false
		}
	}
	return strings.Contains(change.To, "px")
}

func numbersIn(value string) []float64 {
	var numbers []float64
	for _, digits := range number.FindAllString(value, -1) {
		parsed, _ := strconv.ParseFloat(digits, 64) // the pattern has matched a number
		numbers = append(numbers, parsed)
	}
	return numbers
}
