package pick

import (
	"strings"
	"testing"

	"sightline/browser"
)

func elementAt(box browser.Box) Element {
	return Element{Outline: Outline{Ref: "e1", Tag: "p", Role: "generic", Box: box}}
}

func TestAPicturesScaleFollowsTheZoom(t *testing.T) {
	cases := []struct {
		picture, viewport int
		ratio, want       float64
	}{
		{1280, 1280, 0, 1},
		{1081, 412, 2.625, 2.625},
		{1280, 1600, 0.8, 0.8},
		{1280, 1024, 1.25, 1.25},
		{1280, 1600, 1, 0.8},
	}
	for _, c := range cases {
		if got := scaleOf(c.picture, c.viewport, c.ratio); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestTwoElementsGiveBothStylesAndTheirDifference(t *testing.T) {
	first, second := elementAt(browser.Box{}), elementAt(browser.Box{})
	first.Styles = map[string]string{"color": "red", "display": "block"}
	second.Styles = map[string]string{"color": "blue", "display": "block", "padding": "8px"}
	both := Pick{Kind: KindMulti, Elements: []Element{first, second}}

	text := strings.Join(both.LinesWithoutRefs(), "\n")
	for _, want := range []string{
		"computed: color: red; display: block\n",
		"computed: color: blue; display: block; padding: 8px\n",
		"(first | second):\n  color: red | blue\n  padding: (not set) | 8px",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func TestARegionIsKnownByWhatLiesInIt(t *testing.T) {
	page := elementAt(browser.Box{Width: 1000, Height: 1000})
	dialog := elementAt(browser.Box{Width: 400, Height: 400})
	button := elementAt(browser.Box{X: 20, Y: 20, Width: 40, Height: 20})
	region := Pick{Kind: KindRegion, Box: browser.Box{Width: 100, Height: 100}}

	region.Elements = []Element{page, dialog, button}
	if got := region.anchorIndexes(); len(got) != 1 || got[0] != 2 {
		t.Errorf("with a button in it, the anchors are %v", got)
	}
	region.Elements = []Element{page, dialog}
	if got := region.anchorIndexes(); len(got) != 1 || got[0] != 1 {
		t.Errorf("with nothing in it, the anchors are %v", got)
	}
}

func TestAMarkerMovesWithItsElementOrStaysDashed(t *testing.T) {
	was := elementAt(browser.Box{X: 10, Y: 100, Width: 50, Height: 20})
	region := Pick{Kind: KindRegion, Box: browser.Box{Y: 90, Width: 80, Height: 40}, Elements: []Element{was}}
	scrolled := browser.Point{Y: 30}

	moved := &followed{was: was, now: &position{Box: browser.Box{X: 10, Y: 300, Width: 50, Height: 20}}}
	if got := region.whereabouts([]*followed{moved}, scrolled); got.Gone || got.Box.Y != 290 {
		t.Errorf("with its element, it is %+v", got)
	}
	if got := region.whereabouts([]*followed{{was: was}}, scrolled); !got.Gone || got.Box.Y != 60 {
		t.Errorf("without its element, it is %+v", got)
	}
}

func TestMistakesInARequest(t *testing.T) {
	point, region := &browser.Point{}, &browser.Box{Width: 1, Height: 1}
	for want, r := range map[string]Request{
		"exactly one":    {CaptureID: "c", Point: point, Target: "h1"},
		"capture_id":     {Point: point},
		"1 to 24":        {CaptureID: "c", Points: []browser.Point{}},
		"positive width": {CaptureID: "c", Region: &browser.Box{}},
		"mode goes with": {CaptureID: "c", Point: point, Mode: "elements"},
		"is elements or": {CaptureID: "c", Region: region, Mode: "all"},
		"css or image":   {CaptureID: "c", Point: point, Space: "screen"},
	} {
		if err := r.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
