package compare

import (
	"image"
	"image/color"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"sightline/browser"
	"sightline/internal/page/picture"
)

// rows is a list of which a picture shows the first few.
func rows(shown int, texts ...string) *Rendering {
	r := &Rendering{Properties: []string{"visibility"}, Styles: []string{"visible"}}
	r.Nodes = []node{{Parent: noNode, Tag: "ul", Place: [4]float64{0, 0, 100, 100}}}
	for i, text := range texts {
		row := node{Tag: "li", Text: text, Place: [4]float64{0, float64(10 * i), 100, 10}}
		if i < shown {
			row.live = liveNode{shown: true, shownText: text}
		}
		r.Nodes = append(r.Nodes, row)
	}
	return r
}

func kindsOfCauses(t *testing.T, before, after *Rendering) []string {
	t.Helper()
	c, err := newComparison(before, after, Options{})
	if err != nil {
		t.Fatal(err)
	}
	c.findCauses()
	var kinds []string
	for _, found := range c.causes {
		kinds = append(kinds, found.Kind)
	}
	return kinds
}

func TestWhatIsLateOrPushedOutOfThePictureIsNotRemoved(t *testing.T) {
	loading := rows(1, "a")
	loading.Loading = true
	stored := func(r *Rendering) *Rendering { return Decode(r.Cropped().Encode()) }

	for name, c := range map[string]struct {
		before, after *Rendering
		want          []string
	}{
		"removed":    {rows(2, "a", "b"), rows(1, "a"), []string{kindRemoved}},
		"late":       {rows(2, "a", "b"), loading, nil},
		"cropped":    {stored(rows(2, "a", "b", "c")), rows(2, "a", "b", "other"), nil},
		"pushed out": {stored(rows(2, "a", "b", "c")), rows(2, "new", "a", "b", "c"), []string{kindAdded}},
	} {
		if got := kindsOfCauses(t, c.before, c.after); !reflect.DeepEqual(got, c.want) {
			t.Errorf("a row that is %s gives %v", name, got)
		}
	}
}

func TestEditedRulesComeBeforeThoseThatCameOrWent(t *testing.T) {
	kept := rule{Selector: "p", Declarations: "top: 0"}
	before := []rule{kept, {Selector: "b", Declarations: "top: 1px"}, {Selector: "a", Declarations: "color: red"}}
	after := []rule{{Selector: "i", Declarations: "top: 2px"}, {Selector: "a", Declarations: "color: blue"}, kept}
	want := []editedRule{
		{Selector: "a", Was: "color: red", Is: "color: blue"},
		{Selector: "i", Is: "top: 2px"},
		{Selector: "b", Was: "top: 1px"},
	}
	if got := editedRules(before, after); !reflect.DeepEqual(got, want) {
		t.Fatal(got)
	}
}

func TestAChangedPixelIsFoundUntilItIsClaimed(t *testing.T) {
	const side = 50
	rendering := func(img image.Image) *Rendering {
		return &Rendering{Picture: picture.PNG(img).Data, Area: browser.Box{Width: side, Height: side}}
	}
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.IntRange(0, side-1).Draw(t, "x"), rapid.IntRange(0, side-1).Draw(t, "y")
		img := image.NewGray(image.Rect(0, 0, side, side))
		before := rendering(img)
		img.Set(x, y, color.White)
		g, err := newGrid(before, rendering(img))
		if err != nil {
			t.Fatal(err)
		}

		pixel := browser.Box{X: float64(x), Y: float64(y), Width: 1, Height: 1}
		found := g.unclaimed()
		if len(found) != 1 || found[0].Intersect(pixel) != pixel || g.changed(pixel) != 1 {
			t.Fatalf("%v is found", found)
		}
		g.claim(pixel)
		if left := g.unclaimed(); len(left) > 0 {
			t.Fatalf("%v is left", left)
		}
	})
}
