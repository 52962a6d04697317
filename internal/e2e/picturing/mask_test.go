package picturing

import (
	"fmt"
	"html"
	"math/rand/v2"
	"testing"

	"sightline/internal/e2e/testkit"
)

func count(img testkit.Picture, matches func(r, g, b uint32) bool) (pixels int) {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if r, g, b, _ := img.At(x, y).RGBA(); matches(r>>8, g>>8, b>>8) {
				pixels++
			}
		}
	}
	return pixels
}

func isRed(r, g, b uint32) bool { return r > 200 && g < 90 && b < 90 }

// randomPage has a red box somewhere, under a mix of what moves it on the screen.
func randomPage(random *rand.Rand) (options fields, turned bool) {
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	document := func(body string) string {
		return fmt.Sprintf(
			`<!doctype html><html dir=%s style="%s">%s<body style="margin: 0">%s`,
			one("ltr", "rtl"),
			one("", "", "zoom: 1.25"),
			one("", `<meta name=viewport content="width=device-width">`),
			body,
		)
	}
	moved := func(inner string) string {
		style := one(
			"",
			"zoom: 1.5",
			"scale: 0.7",
			"translate: 13.5px 7.25px",
			"rotate: 20deg",
			"transform: scaleX(-1)",
		)
		turned = turned || style == "rotate: 20deg" || style == "transform: scaleX(-1)"
		return fmt.Sprintf(`<div style="width: fit-content; margin: 60px; %s">%s</div>`, style, inner)
	}
	body := moved(`<div id=secret style="width: 60px; height: 40px; background: red"></div>`)
	if random.IntN(2) == 0 {
		body = moved(
			`<iframe style="width: 420px; height: 380px; border: 5px solid; padding: 3px" srcdoc="` + html.EscapeString(
				document(body),
			) + `"></iframe>`,
		)
	}
	body = `<div style="height: ` + one(
		"0",
		"900px",
	) + `; width: ` + one(
		"1px",
		"1100px",
	) + `"></div>` + body + `<div style="height: 500px"></div>`
	if random.IntN(3) == 0 {
		body = `<div style="position: absolute; inset: 40px 0 0; overflow: auto">` + body + `</div>`
	}
	options = fields{
		"html":     document(body),
		"device":   one("Desktop Chrome", "Desktop Chrome HiDPI", "Pixel 7"),
		"viewport": fields{"width": 900, "height": 500},
	}
	return options, turned
}

func TestMasksAndCropsLieOnTheirElement(t *testing.T) {
	for seed := range uint64(16) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 19))
			options, turned := randomPage(random)
			t.Log(options)
			p := testkit.Shared.Open(t, options)
			p.Eval(fmt.Sprintf("scrollTo(%d, %d)", random.IntN(300)-150, random.IntN(2)*700))
			scrolled := p.Eval("[scrollX, scrollY]")
			defer p.Holds("[scrollX, scrollY]", scrolled)
			picture := fields{"full_page": true, "format": "png", "scale": random.IntN(2)}
			plain := count(p.Do("screenshot", picture).Picture(), isRed)
			picture["mask"] = "#secret"
			masked := p.Do("screenshot", picture).Picture()
			painted := count(masked, func(r, g, b uint32) bool { return r == 255 && g == 0 && b == 255 })
			if left := count(masked, isRed); plain == 0 || left > 0 || !turned && painted > plain*3/2 {
				t.Fatalf("of %d pixels %d show, and %d are painted over", plain, left, painted)
			}
			crop := p.Do("screenshot", fields{"target": "#secret", "format": "png"}).Picture()
			if inside := count(
				crop,
				isRed,
			); inside == 0 ||
				!turned && inside < crop.Bounds().Dx()*crop.Bounds().Dy()*8/10 {
				t.Fatalf("%d pixels of a crop of %v are the element's", inside, crop.Bounds())
			}
		})
	}
}

func TestAMaskCoversWhatSticksOutAndFailsOnWhatKeepsMoving(t *testing.T) {
	p := show(t, `<style>@keyframes slide { to { translate: 900px } }</style>
		<div id=short style="width: 20px; height: 20px"><div style="width: 300px; height: 60px; background: red"></div></div>
		<div id=sliding style="margin-top: 99px; width: 50px; height: 50px; background: red; animation: slide 1s infinite"></div>
		<div id=driven style="position: absolute; width: 50px; height: 50px"></div>
		<script>(function move(n) { driven.style.top = n * 9 % 600 + "px"; requestAnimationFrame(() => move(n + 1)) })(0)</script>`)
	if left := count(
		p.Do("screenshot", fields{"format": "png", "mask": []string{"#short", "#sliding"}}).Picture(),
		isRed,
	); left > 0 {
		t.Fatalf("%d pixels show", left)
	}
	p.Holds("sliding.getAnimations()[0].playbackRate", "1")
	p.Try("screenshot", fields{"mask": "#driven"}).Fails("not_actionable").Has("keeps moving")
}
