package compare

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strconv"
	"strings"

	"sightline/browser"
	"sightline/internal/base/scrub"
	"sightline/internal/page/explain"
	"sightline/internal/page/picture"
)

// Change is one cause.
type Change struct {
	// Kind is style, text, added, removed, attribute, image or pixels.
	Kind     string `json:"kind"`
	Selector string `json:"selector"`
	// Count is how many elements changed alike, and Moved how many it only pushed.
	Count    int    `json:"count"`
	Moved    int    `json:"moved"`
	Property string `json:"property,omitzero"`
	From     string `json:"from,omitzero"`
	To       string `json:"to,omitzero"`
	explain.Place
	// Edited says that a rule of a style sheet was changed.
	Edited bool `json:"-"`
	// OnSubject says that it touches the element of a note.
	OnSubject bool `json:"on_element,omitzero"`
	// Elsewhere counts its elements that are not the note's.
	Elsewhere int           `json:"elsewhere,omitzero"`
	Boxes     []browser.Box `json:"-"`
}

// What is the property that changed, or else the kind.
func (c Change) What() string { return cmp.Or(c.Property, c.Kind) }

func (c Change) String() string {
	where := c.Selector
	if c.Count > 1 && strings.HasPrefix(c.Property, "--") {
		where += fmt.Sprintf(", used by %d elements", c.Count)
	} else if c.Count > 1 && c.Kind == "attribute" && c.Property == "class" {
		where += fmt.Sprintf(", which changes %d elements", c.Count)
	} else if c.Count > 1 {
		where = fmt.Sprint(c.Count, " ", where)
	}
	from, to := cmp.Or(c.From, "(none)"), cmp.Or(c.To, "(none)")
	var text string
	switch {
	case c.Kind == "text":
		text = fmt.Sprintf("text %s → %s in %s", scrub.Quote(c.From), scrub.Quote(c.To), where)
	case c.Kind == "added" || c.Kind == "removed":
		text = strings.TrimSuffix(
			fmt.Sprintf("%s %s %s", c.Kind, where, scrub.Quote(scrub.Clip(c.From+c.To, 60))),
			` ""`,
		)
	case c.Kind == "style":
		text = fmt.Sprintf("%s %s → %s on %s", c.Property, from, to, where)
	case c.Property != "":
		text = fmt.Sprintf("%s %s → %s on %s", c.Property, scrub.Quote(c.From), scrub.Quote(c.To), where)
	case c.Kind == "image":
		text = "another picture in " + where
	default:
		text = "pixels that nothing explains, in " + where
	}
	if text += c.Suffix(); c.Moved == 1 {
		text += "  (moved 1 other)"
	} else if c.Moved > 1 {
		text += fmt.Sprintf("  (moved %d others)", c.Moved)
	}
	return text
}

// Result is what changed, the largest first.
type Result struct {
	Same    bool     `json:"same"`
	Changes []Change `json:"changes"`
	Notes   []string `json:"notes,omitzero"`

	before, after *Rendering
}

// add tells a change once, where one line of a preprocessor's file has become several rules.
func (r *Result) add(c Change) {
	at := slices.IndexFunc(r.Changes, func(known Change) bool {
		return c.Line > 0 && known.Place == c.Place && known.Kind == c.Kind && known.Property == c.Property &&
			(known.From == c.From && known.To == c.To || strings.HasPrefix(c.Property, "--"))
	})
	if at < 0 {
		r.Changes = append(r.Changes, c)
		return
	}
	known := &r.Changes[at]
	known.Elsewhere += c.Elsewhere
	known.Count, known.Moved, known.Boxes, known.OnSubject = known.Count+c.Count, known.Moved+c.Moved, append(
		known.Boxes,
		c.Boxes...), known.OnSubject ||
		c.OnSubject
}

// Text is one line a cause.
func (r Result) Text() string {
	lines := []string{fmt.Sprintf("%d change(s):", len(r.Changes))}
	if r.Same {
		lines[0] = "same: nothing changed"
	}
	for n, c := range r.Changes {
		lines = append(lines, fmt.Sprintf("%d. %s", n+1, c))
	}
	for _, note := range r.Notes {
		lines = append(lines, "("+note+")")
	}
	return strings.Join(lines, "\n")
}

// Size is the number of bytes that Draw needs kept.
func (r Result) Size() int { return r.before.Size() + r.after.Size() }

// Draw puts before and after side by side, with the causes boxed and numbered. Of a long page it shows the part with the first cause.
func (r Result) Draw() (picture.Picture, error) {
	const gap, tallest, maxBoxes = 32, 2400, 60
	var images [2]*image.RGBA
	for i, side := range []*Rendering{r.before, r.after} {
		var err error
		if images[i], err = picture.DecodeRGBA(side.Picture); err != nil {
			return picture.Picture{}, err
		}
	}
	view := picture.View{Scale: float64(images[1].Rect.Dx()) / r.after.Area.Width}
	shown := images[0].Rect.Union(images[1].Rect)
	if height := int(tallest * view.Scale); shown.Dy() > height {
		top := 0
		if len(r.Changes) > 0 && len(r.Changes[0].Boxes) > 0 {
			top = min(max(view.Rect(r.Changes[0].Boxes[0]).Min.Y-height/4, 0), shown.Dy()-height)
		}
		shown = image.Rect(0, top, shown.Dx(), top+height)
	}
	sheet := image.NewRGBA(image.Rect(0, 0, 2*shown.Dx()+gap, shown.Dy()+gap))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.Gray{Y: 0x50}), image.Point{}, draw.Src)
	for i, img := range images {
		for n, c := range r.Changes {
			for nth, box := range c.Boxes[:min(len(c.Boxes), maxBoxes)] {
				if label := strconv.Itoa(n + 1); (c.Kind == "removed") == (i == 0) && nth == 0 {
					picture.Label(img, view.Rect(box.Grow(3)), label, 2*view.Scale)
				} else if (c.Kind == "removed") == (i == 0) {
					picture.Outline(img, view.Rect(box.Grow(3)), 2*view.Scale)
				}
			}
		}
		corner := image.Pt(i*(shown.Dx()+gap), gap)
		draw.Draw(sheet, image.Rectangle{corner, corner.Add(shown.Size())}, img, shown.Min, draw.Src)
		picture.Label(sheet, image.Rectangle{corner, corner}, []string{"before", "after"}[i], 2)
	}
	return picture.JPEG(sheet, picture.DefaultQuality), nil
}
