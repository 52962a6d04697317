// These tests take pictures of real pages through the HTTP API, and look at their pixels.
package picturing

import (
	"bytes"
	"testing"

	"sightline/internal/e2e/testkit"
)

type (
	fields = testkit.Fields
	rgb    = testkit.RGB
)

var blue = rgb{0, 0, 255}

func TestMain(m *testing.M) { testkit.Main(m) }

func open(t *testing.T, page string) *testkit.Page {
	t.Helper()
	return testkit.Shared.Open(t, fields{"url": testkit.Site(t) + "/" + page})
}

func TestAFullPageIsRightToTheLastBand(t *testing.T) {
	p := testkit.Shared.Open(
		t,
		fields{"url": testkit.Site(t) + "/bands.html", "viewport": fields{"width": 240, "height": 600}},
	)
	img := p.Do("screenshot", fields{"full_page": true, "format": "png"}).Picture()
	for band := range 200 {
		img.Shows(200, band*200+199, rgb{band, 255 - band, 0})
	}
	img.Shows(100, 40099, blue)
	p.Try("screenshot", fields{"full_page": true, "format": "webp"}).Fails("too_large")
	p.Do("viewport", fields{"viewport": fields{"width": 3840, "height": 600}})
	p.Try("screenshot", fields{"full_page": true}).Fails("too_large").Has("100 megapixels")
}

func TestFormatsMasksAndLabels(t *testing.T) {
	p := open(t, "painted.html")
	for _, format := range []string{"jpeg", "png", "webp"} {
		reply := p.Do("screenshot", fields{"format": format, "mask": []string{"#off"}, "labels": true})
		reply.Picture().Shows(170, 40, rgb{255, 0, 255})
		if reply.Header.Get("Content-Type") != "image/"+format {
			t.Fatal(reply.Header)
		}
	}
	if !bytes.HasPrefix(p.Do("screenshot", fields{"format": "pdf"}).Body, []byte("%PDF")) {
		t.Fatal("not a PDF")
	}
}

func TestALateFontIsWaitedForOnlySoLong(t *testing.T) {
	p := open(t, "form.html")
	p.Eval(
		`document.fonts.add(new FontFace("Late", "url(/slow?ms=60000)")); document.body.style.fontFamily = "Late"; document.body.offsetWidth`,
	)
	if note := p.Do("screenshot", nil).Header.Get("Sightline-Note"); note != "a web font had not loaded" {
		t.Fatalf("the note is %q", note)
	}
}

func TestAnElementBelowTheFoldAtEachScale(t *testing.T) {
	for device, scale := range map[string]float64{"Desktop Chrome": 1, "Desktop Chrome HiDPI": 2, "Pixel 7": 2.625} {
		p := testkit.Shared.Open(
			t,
			fields{"url": testkit.Site(t) + "/painted.html", "device": device, "viewport": "tablet"},
		)
		p.Eval(
			`document.head.insertAdjacentHTML("beforeend", '<meta name=viewport content="width=device-width">'); scrollTo(0, 100)`,
		)
		img := p.Do("screenshot", fields{"target": "#far", "format": "png"}).Picture()
		img.Shows(1, 1, blue)
		img.Shows(int(120*scale)-2, int(60*scale)-2, blue)
		testkit.Shared.Crop(p.Do("pick", fields{"target": "#far"})).Shows(int(84*scale), int(54*scale), blue)
		p.Holds("scrollY", "100")
		p.Eval("scrollTo(0, 2400)")
		capture := p.Do("capture", nil).Is("scale", scale).Is("scroll.y", 2400).Get("capture_id")
		picked := p.Do("pick", fields{"capture_id": capture, "point": fields{"x": 305 * scale, "y": 105 * scale}, "space": "image"}).
			Is("elements.0.selector", "#far").
			Is("box.y", 100)
		crop := testkit.Shared.Crop(picked)
		crop.Shows(int(30*scale), int(30*scale), blue)
		crop.Shows(int(18*scale), int(18*scale), rgb{255, 255, 255})
	}
}
