package shot

import (
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"sightline/browser"
	"sightline/internal/page/picture"
)

func TestMistakesInARequestAreNamed(t *testing.T) {
	for written, cause := range map[string]string{
		`{"format": "JPG", "mask": "#a", "clip": "0,0,5,5"}`:         "",
		`{"format": "pdf", "paper": "10cm x 15cm", "margin": "1in"}`: "",
		`{"transparent": true}`:                                      "",
		`{"format": "gif"}`:                                          "format must be",
		`{"transparent": true, "format": "jpeg"}`:                    "cannot be transparent",
		`{"target": "p", "full_page": true}`:                         "either target or full_page",
		`{"within": "p"}`:                                            "there is none",
		`{"clip": "-1,0,5,5"}`:                                       "clip needs",
		`{"clip": "0,0,5,NaN"}`:                                      "must be {x, y",
		`{"clip": "0,0,5,5,5"}`:                                      "must be {x, y",
		`{"format": "pdf", "mask": "p"}`:                             "prints the whole page",
		`{"format": "pdf", "paper": "B9"}`:                           "is no paper",
		`{"format": "pdf", "margin": "1em"}`:                         "margin must be",
		`{"landscape": true}`:                                        "for the format pdf",
	} {
		var r Request
		err := json.Unmarshal([]byte(written), &r)
		if err == nil {
			_, err = r.Validate()
		}
		if (err == nil) != (cause == "") || (err != nil && !strings.Contains(err.Error(), cause)) {
			t.Errorf("%s gives %v, want %q", written, err, cause)
		}
	}
}

func TestMarginsAreReadAsInCSS(t *testing.T) {
	for written, want := range map[string]browser.Margins{
		"1in":             {Top: 1, Right: 1, Bottom: 1, Left: 1},
		"72pt 192px":      {Top: 1, Right: 2, Bottom: 1, Left: 2},
		"1in 2in 3in":     {Top: 1, Right: 2, Bottom: 3, Left: 2},
		"1IN 2in 3in 4in": {Top: 1, Right: 2, Bottom: 3, Left: 4},
	} {
		if got, err := parseMargins(written); err != nil || *got != want {
			t.Errorf("%s gives %v, %v", written, got, err)
		}
	}
}

func FuzzPaper(f *testing.F) {
	f.Add("a4", "1cm 2mm", "<b>{page}")
	f.Fuzz(func(t *testing.T, size, margin, header string) {
		printing, err := Paper{Size: size, Margin: margin, Header: header}.printing()
		if err == nil && (printing.Width > longestPaperSide || strings.Contains(printing.Header, "<b>")) {
			t.Fatalf("%+v was accepted", printing)
		}
	})
}

func TestStripsTileTheirAreaOnWholePixels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		area := browser.Box{
			Y:      float64(rapid.IntRange(0, 999).Draw(t, "y")),
			Width:  float64(rapid.IntRange(1, 4000).Draw(t, "width")),
			Height: float64(rapid.IntRange(1, 90_000).Draw(t, "height")),
		}
		scale := rapid.SampledFrom([]float64{0.5, 1, 2, 2.625, 3}).Draw(t, "scale")
		bottom := area.Y
		for _, strip := range cutIntoStrips(area, scale) {
			row := (strip.Y - area.Y) * scale
			if strip.Y != bottom || row != math.Floor(row) || strip.Height*scale > tallestPiece {
				t.Fatalf("%v follows %v", strip, bottom)
			}
			bottom += strip.Height
		}
		if bottom != area.Y+area.Height {
			t.Fatalf("the strips end at %v", bottom)
		}
	})
}

func TestMasksMustStayInPlaceDuringACapture(t *testing.T) {
	at := func(x, y, width float64) mark { return mark{Box: browser.Box{X: x, Y: y, Width: width, Height: 10}} }
	glimpse := at(50, 50, 10)
	glimpse.glimpsed = true
	for name, c := range map[string]struct {
		after []mark
		want  bool
	}{
		"stays":          {[]mark{at(0, 0, 10)}, true},
		"grows":          {[]mark{at(0, 0, 30)}, true},
		"with a glimpse": {[]mark{at(0, 0, 10), glimpse}, true},
		"moves down":     {[]mark{at(0, 9, 10)}, false},
		"moves sideways": {[]mark{at(9, 0, 10)}, false},
		"goes":           {nil, false},
	} {
		marks, agreed := reconcile([]mark{at(0, 0, 10)}, c.after)
		if agreed != c.want || len(marks) != 1+len(c.after) {
			t.Errorf("a mask that %s gives %v, %v", name, marks, agreed)
		}
	}
}

func TestAPictureWhoseLaterStripFailsIsNotGiven(t *testing.T) {
	c := &camera{Request: Request{Format: "png"}}
	failure := errors.New("the second strip failed")
	got, err := c.join(t.Context(), browser.Box{Width: 4, Height: 40}, func(emit func(strip) bool) error {
		emit(func() (*image.RGBA, error) { return image.NewRGBA(image.Rect(0, 0, 4, 20)), nil })
		return failure
	})
	if !errors.Is(err, failure) || got.Data != nil {
		t.Fatalf("%d bytes, and the error %v", len(got.Data), err)
	}
}

func TestASideGrowsBelowItsListAndAboveItsFoot(t *testing.T) {
	img := image.NewRGBA(image.Rect(0, 0, 4, 100))
	for y := range 40 {
		img.Set(0, y, color.Gray{Y: uint8(y)})
	}
	picture.Mask(img, image.Rect(0, 90, 4, 100))
	if seam := plainestRow(img, img.Rect); seam < 40 || seam >= 90 {
		t.Fatalf("the seam is at row %d", seam)
	}
}

func TestRestoringOutlastsTheCallerButEnds(t *testing.T) {
	parent, giveUp := context.WithCancel(t.Context())
	giveUp()
	patient, cancel := outlast(parent, math.MaxInt64)
	defer cancel()
	if patient.Err() != nil {
		t.Fatal("it ended with its parent")
	}
	brief, cancel := outlast(parent, 0)
	defer cancel()
	<-brief.Done()
}
