package checking

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
	"pgregory.net/rapid"

	"sightline/internal/page/picture"
)

const cellWidth, cellHeight = 90, 50

// cells has Chromium paint each piece of markup at the same place in a cell of its own.
func cells(t *testing.T, markup []string) (all []image.Image) {
	const columns = 10
	page := fmt.Sprintf(
		`<style>body {margin: 0; display: grid; grid: auto-flow %dpx / repeat(%d, %dpx)} div > * {margin: 0; padding: 8px; height: 34px}</style>`,
		cellHeight,
		columns,
		cellWidth,
	)
	sheet := pictureOf(
		t,
		fields{"html": page + "<div>" + strings.Join(markup, "</div><div>"), "format": "png", "full_page": true},
	)
	for i := range markup {
		all = append(
			all,
			imaging.Crop(
				sheet,
				image.Rect(0, 0, cellWidth, cellHeight).Add(image.Pt(i%columns*cellWidth, i/columns*cellHeight)),
			),
		)
	}
	return all
}

func textStyles() (styles []string) {
	for _, font := range []string{"10px sans-serif", "12px serif", "13px monospace", "bold 11px sans-serif", "16px sans-serif", "italic 14px serif", "bold 24px serif"} {
		for _, colours := range []string{"color: #000", "color: #999", "color: #9cf; background: #123"} {
			styles = append(styles, "font: "+font+"; "+colours)
		}
	}
	return styles
}

func TestEveryChangedDigitIsADifference(t *testing.T) {
	t.Parallel()
	var markup []string
	for _, style := range textStyles() {
		for digit := range 10 {
			markup = append(markup, fmt.Sprintf(`<p style="%s">$4%d7`, style, digit))
		}
	}
	painted := cells(t, markup)
	for i := range painted {
		for j := i + 1; j%10 != 0; j++ {
			if picture.Compare(painted[i], painted[j], picture.Tolerance{}).Pixels == 0 {
				t.Errorf("%s passes for %s", markup[j], markup[i])
			}
		}
	}
}

// Each case is painted as it was, with one glyph changed, in another shade, and again as it was in a new session.
func TestAnyChangedGlyphOrShadeDiffersAndNothingElse(t *testing.T) {
	t.Parallel()
	const line = `<p style="font: %s; color: #%06x">1%c4`
	triples := rapid.Custom(func(t *rapid.T) [3]string {
		font := fmt.Sprintf(
			"%s %dpx %s",
			rapid.SampledFrom([]string{"normal", "bold", "italic"}).Draw(t, "style"),
			rapid.IntRange(9, 24).Draw(t, "size"),
			rapid.SampledFrom([]string{"serif", "sans-serif", "monospace"}).Draw(t, "family"),
		)
		glyphs := rapid.SliceOfNDistinct(rapid.RuneFrom([]rune("0123456789ceoOCGQEFPRBnhuvy.,:;")), 2, 2, rapid.ID).
			Draw(t, "glyphs")
		channel := rapid.IntRange(0, 0xaa)
		colour := channel.Draw(t, "red")<<16 | channel.Draw(t, "green")<<8 | channel.Draw(t, "blue")
		shade := colour + rapid.IntRange(12, 40).
			Draw(t, "step")*
			rapid.SampledFrom([]int{0x010101, 0x010000, 0x000100, 0x000001}).
				Draw(t, "channels")
		return [3]string{
			fmt.Sprintf(line, font, colour, glyphs[0]),
			fmt.Sprintf(line, font, colour, glyphs[1]),
			fmt.Sprintf(line, font, shade, glyphs[0]),
		}
	})
	cases := [][3]string{
		{
			`<p style="font: 13px serif">1384`,
			`<p style="font: 13px serif">1364`,
			`<p style="font: 13px serif; color: #111">1384`,
		},
		{`<p style="color: #666">Total`, `<p style="color: #666">Tatal`, `<p style="color: #777">Total`},
		{`<p style="color: #447e9b">Total`, `<p style="color: #447e9b">Totat`, `<p style="color: #5b80b2">Total`},
	}
	for seed := range 297 {
		cases = append(cases, triples.Example(seed))
	}
	paint := func(which int) []image.Image {
		var markup []string
		for _, c := range cases {
			markup = append(markup, c[which])
		}
		return cells(t, markup)
	}
	baselines := paint(0)
	for which := range 3 {
		for i, painted := range paint(which) {
			if d := picture.Compare(baselines[i], painted, picture.Tolerance{}); d.Pixels > 0 != (which > 0) {
				t.Errorf("%d pixels differ between %s and %s", d.Pixels, cases[i][0], cases[i][which])
			}
		}
	}
}

func TestToleratedSmoothingIsNoDifferenceAndASmallChangeIs(t *testing.T) {
	t.Parallel()
	const ring = `<svg width=70><circle cx="%s" cy=17 r=12 fill=none stroke=teal stroke-width=3 /><path d="M35 %s l30 20" stroke=#000 stroke-width=2 /></svg>`
	const layered = `<p><span style="display: block; will-change: transform; font: bold 18px sans-serif; translate: %s">Total`
	pairs := []struct {
		before, after string
		differs       bool
	}{
		{fmt.Sprintf(ring, "17", "5"), fmt.Sprintf(ring, "17.3", "5.3"), false},
		{fmt.Sprintf(layered, "0"), fmt.Sprintf(layered, "0.3px 0.2px"), false},
		{`<p>Total 128`, `<p style="opacity: 0.999; will-change: opacity">Total 128`, false},
		{
			`<p style="background: #408; border-radius: 20px">`,
			`<p style="background: #408; border-radius: 20.6px">`,
			false,
		},
		{`<p>Total 1.28`, `<p>Total 1,28`, true},
		{`<p>Total 128`, `<p style="color: #444">Total 128`, true},
		{`<p style="background: #eee">`, `<p style="background: #e4e4e4">`, true},
		{`<p>Total 128`, `<p style="text-indent: 1px">Total 128`, true},
		{`<p>`, `<p style="box-shadow: inset 0 1px #eee">`, true},
	}
	var markup []string
	for _, pair := range pairs {
		markup = append(markup, pair.before, pair.after)
	}
	painted := cells(t, markup)
	for i, pair := range pairs {
		if d := picture.Compare(
			painted[2*i],
			painted[2*i+1],
			picture.Tolerance{AntiAliasing: true},
		); d.Pixels > 0 != pair.differs {
			t.Errorf("%d pixels differ between %s and %s", d.Pixels, pair.before, pair.after)
		}
	}
}
