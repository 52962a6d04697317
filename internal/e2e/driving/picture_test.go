package driving

import (
	"bytes"
	"image"
	"testing"

	"sightline/internal/picture"
	"sightline/internal/testkit"
)

type rgb [3]int

var red, blue = rgb{255, 0, 0}, rgb{0, 0, 255}

func decode(t *testing.T, reply testkit.Reply) image.Image {
	t.Helper()
	img, err := picture.Decode(reply.OK().Body)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func pictureAt(t *testing.T, address string) image.Image {
	t.Helper()
	return decode(t, testkit.Shared.Do(t, "GET", address, nil))
}

func checkColour(t *testing.T, img image.Image, x, y int, want rgb) {
	t.Helper()
	r, g, b, _ := img.At(x, y).RGBA()
	for i, got := range (rgb{int(r >> 8), int(g >> 8), int(b >> 8)}) {
		if max(got-want[i], want[i]-got) > 24 {
			t.Fatalf("the pixel %d,%d of %v is %d,%d,%d, want %v", x, y, img.Bounds(), r>>8, g>>8, b>>8, want)
		}
	}
}

func TestAFullPageIsRightToTheLastBand(t *testing.T) {
	p := testkit.Shared.Open(t, fields{"url": testkit.Site(t) + "/bands.html", "viewport": fields{"width": 240, "height": 600}})
	img := decode(t, p.Do("screenshot", fields{"full_page": true, "format": "png"}))
	for band := range 200 {
		checkColour(t, img, 200, band*200+199, rgb{band, 255 - band, 0})
	}
	checkColour(t, img, 100, 40099, blue)
	p.Try("screenshot", fields{"full_page": true, "format": "webp"}).Fails("too_large")
	p.Do("viewport", fields{"viewport": fields{"width": 3840, "height": 600}})
	p.Try("screenshot", fields{"full_page": true}).Fails("too_large").Has("100 megapixels")
	if note := open(t, "pane.html").Do("screenshot", fields{"full_page": true}).Header.Get("Sightline-Note"); note == "" {
		t.Fatal("a picture that leaves a pane's content out does not say so")
	}
}

func TestFormatsMasksAndLabels(t *testing.T) {
	p := open(t, "painted.html")
	for _, format := range []string{"jpeg", "png", "webp"} {
		reply := p.Do("screenshot", fields{"format": format, "mask": []string{"#off"}, "labels": true})
		if checkColour(t, decode(t, reply), 170, 40, rgb{255, 0, 255}); reply.Header.Get("Content-Type") != "image/"+format {
			t.Fatal(reply.Header)
		}
	}
	if !bytes.HasPrefix(p.Do("screenshot", fields{"format": "pdf"}).Body, []byte("%PDF")) {
		t.Fatal("not a PDF")
	}
}

func TestALateFontIsWaitedForOnlySoLong(t *testing.T) {
	p := open(t, "form.html")
	p.Eval(`document.fonts.add(new FontFace("Late", "url(/slow?ms=60000)")); document.body.style.fontFamily = "Late"; document.body.offsetWidth`)
	if note := p.Do("screenshot", nil).Header.Get("Sightline-Note"); note != "a web font had not loaded" {
		t.Fatalf("the note is %q", note)
	}
}

func TestAnElementBelowTheFoldAtEachScale(t *testing.T) {
	for device, scale := range map[string]float64{"Desktop Chrome": 1, "Desktop Chrome HiDPI": 2, "Pixel 7": 2.625} {
		p := testkit.Shared.Open(t, fields{"url": testkit.Site(t) + "/painted.html", "device": device, "viewport": "tablet"})
		p.Eval(`document.head.insertAdjacentHTML("beforeend", '<meta name=viewport content="width=device-width">'); scrollTo(0, 100)`)
		img := decode(t, p.Do("screenshot", fields{"target": "#far", "format": "png"}))
		checkColour(t, img, 1, 1, blue)
		checkColour(t, img, int(120*scale)-2, int(60*scale)-2, blue)
		checkColour(t, pictureAt(t, p.Do("pick", fields{"target": "#far"}).String("crop_url")), int(84*scale), int(54*scale), blue)
		p.Holds("scrollY", "100")
		p.Eval("scrollTo(0, 2400)")
		capture := p.Do("capture", nil).Is("scale", scale).Is("scroll.y", 2400).Get("capture_id")
		picked := p.Do("pick", fields{"capture_id": capture, "point": point(305*scale, 105*scale), "space": "image"}).Is("elements.0.selector", "#far").Is("box.y", 100)
		crop := pictureAt(t, picked.String("crop_url"))
		checkColour(t, crop, int(30*scale), int(30*scale), blue)
		checkColour(t, crop, int(18*scale), int(18*scale), rgb{255, 255, 255})
	}
}
