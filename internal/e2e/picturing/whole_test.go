package picturing

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sightline/browser"
	"sightline/internal/e2e/testkit"
)

var red, green, white, magenta = rgb{255, 0, 0}, rgb{0, 170, 0}, rgb{255, 255, 255}, rgb{255, 0, 255}

const (
	start  = `<!doctype html><meta name=viewport content="width=device-width"><style>body { margin: 0 } .end { height: 400px; background: #0a0 }</style>`
	filler = `<div style="height: 2000px"></div>`
	shell  = `<style>body { height: 100vh; display: flex; overflow: hidden } nav { width: 200px; background: #00f } main { flex: 1; overflow: auto }</style>`
)

func show(t *testing.T, html string) *testkit.Page {
	t.Helper()
	return testkit.Shared.Open(t, fields{"html": start + html})
}

func whole(p *testkit.Page) testkit.Reply {
	return p.Do("screenshot", fields{"full_page": true, "format": "png"})
}

// rowsOf counts the rows of a column that have a colour.
func rowsOf(img testkit.Picture, x int, want rgb) (rows int) {
	for y := range img.Bounds().Dy() {
		if r, g, b, _ := img.At(x, y).RGBA(); (rgb{int(r >> 8), int(g >> 8), int(b >> 8)}) == want {
			rows++
		}
	}
	return rows
}

func TestEachKindOfPageIsPicturedToItsEnd(t *testing.T) {
	other := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/green.svg" {
			w.Header().Set("Content-Type", "image/svg+xml")
			fmt.Fprint(
				w,
				`<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9" fill="#0a0"/></svg>`,
			)
		} else {
			fmt.Fprint(w, `<!doctype html><body style="background: #0a0">`)
		}
	}))
	other = strings.Replace(other, "127.0.0.1", "localhost", 1)
	observe := func(body string) string {
		return `<script>new IntersectionObserver(([e]) => { const on = e.isIntersecting; ` + body + ` }, {threshold: 0.5}).observe(late)</script>`
	}
	faded := filler + `<div id=late class=end style="opacity: 0; translate: 0 90px; transition: 2s"></div>`
	for kind, html := range map[string]string{
		"pane":               shell + `<nav></nav><main>` + filler + `<div class=end></div></main>`,
		"snapping pane":      shell + `<main style="scroll-snap-type: y mandatory; scroll-behavior: smooth">` + filler + `<div class=end style="scroll-snap-align: end"></div></main>`,
		"reversed pane":      shell + `<main style="display: flex; flex-direction: column-reverse"><div>` + filler + `<div class=end></div></div></main>`,
		"scrolling body":     `<style>html { overflow: hidden } html, body { height: 100% } body { overflow: auto }</style>` + filler + `<div class=end></div>`,
		"frame as pane":      `<iframe style="display: block; border: 0; width: 100%; height: 100vh" srcdoc='` + start + filler + `<div class=end></div>'></iframe>`,
		"lock":               `<style>html, body { height: 100%; overflow: hidden }</style>` + filler + `<div class=end></div>`,
		"fixed body":         `<body style="position: fixed; top: -300px; width: 100%">` + filler + `<div class=end></div>`,
		"skipped":            filler + `<div style="content-visibility: auto; contain-intrinsic-size: 50px"><div class=end></div></div>`,
		"revealed":           faded + observe(`if (on) Object.assign(late.style, {opacity: 1, translate: "none"})`),
		"hidden again":       faded + observe(`Object.assign(late.style, {opacity: +on, translate: "none"})`),
		"revealed in a pane": shell + `<main>` + faded + `</main>` + observe(`Object.assign(late.style, {opacity: +on, translate: "none"})`),
		"throttled handler":  faded + `<script>onscroll = () => setTimeout(() => Object.assign(late.style, {opacity: +(scrollY > 1300), translate: "none"}), 60)</script>`,
		"scroll timeline":    `<style>@keyframes in { from { opacity: 0 } }</style>` + filler + `<div class=end style="animation: in both; animation-timeline: view()"></div>`,
		"lazy background":    filler + `<div id=late style="height: 400px">Text</div>` + observe(`if (on) late.style.background = "url(`+other+`/green.svg)"`),
		"lazy frame":         `<div style="height: 9000px"></div><iframe loading=lazy style="display: block; border: 0; width: 100%; height: 400px" src="` + other + `"></iframe>`,
	} {
		t.Run(kind, func(t *testing.T) {
			p := show(t, html)
			img := whole(p).Picture()
			if rows, height := rowsOf(img, 640, green), img.Bounds().Dy(); rows != 400 || height < 2400 {
				t.Fatalf("%d of its %d rows are green", rows, height)
			}
			img.Shows(640, img.Bounds().Dy()-1, green)
			p.Holds("scrollY", "0")
		})
	}
}

func TestBarsAppearOnceAndTheShellGrowsWithItsPane(t *testing.T) {
	p := show(
		t,
		shell+`<nav style="display: grid; align-content: space-between"><div style="height: 30px; background: red"></div><div style="height: 20px; background: red"></div></nav>
		<main><div style="position: sticky; top: 0; height: 50px; background: red"></div>`+filler+`<div class=end></div><div style="height: 100px"></div></main>
		<div style="position: fixed; bottom: 0; right: 0; width: 900px; height: 70px; background: red"></div>`,
	)
	p.Eval(`document.querySelector("main").scrollTop = 777`)
	img := whole(p).Picture()
	if got := [...]int{
		img.Bounds().Dy(),
		rowsOf(img, 640, red),
		rowsOf(img, 640, green),
		rowsOf(img, 100, red),
		rowsOf(img, 100, blue),
	}; got != [...]int{
		2550,
		120,
		400,
		50,
		2500,
	} {
		t.Fatal(got)
	}
	img.Shows(100, 2549, red)
	p.Holds(`document.querySelector("main").scrollTop`, "777")

	p = show(t, `<div style="position: fixed; top: 0; width: 100%; height: 50px; background: red"></div>`+filler)
	p.Eval("scrollTo(0, 900)")
	whole(p).Picture().Shows(640, 10, red)
	p.Holds("scrollY", "900")
}

func TestNoBarLiesAcrossAnElement(t *testing.T) {
	bars := `<div style="position: fixed; inset: auto 0 0; height: 80px; background: red"></div><div style="position: sticky; top: 0; height: 300px; background: red"></div>`
	article := `<article style="height: 1500px; background: #0a0"></article>` + filler
	for _, html := range []string{bars + article, shell + "<main>" + bars + article + "</main>"} {
		p := show(t, html)
		p.Eval(`(document.querySelector("main") ?? window).scrollTo(0, 500)`)
		if img := p.Do("screenshot", fields{"target": "article", "format": "png"}).
			Picture(); img.Bounds().Dy() != 1500 ||
			rowsOf(img, 640, green) != 1500 {
			t.Fatal(img.Bounds(), rowsOf(img, 640, green))
		}
	}
	p := show(
		t,
		`<div style="position: fixed; inset: 0; z-index: -1; background: #00f"></div><p style="height: 100px">`,
	)
	p.Do("screenshot", fields{"target": "p", "format": "png"}).Picture().Shows(50, 50, blue)
}

func TestAListThatMakesItsRowsInViewIsWholeAndMasked(t *testing.T) {
	p := show(t, shell+`<main id=pane><div id=rows style="height: 3000px; position: relative"></div></main><script>
		(pane.onscroll = () => {
			const first = Math.floor(pane.scrollTop / 50);
			rows.innerHTML = Array.from({length: 16}, (_, i) => first + i).filter((n) => n < 60).map((n) =>
				'<div class=r' + n + ' style="position: absolute; width: 100%; height: 50px; background: #0a0; top: ' + n * 50 + 'px">Row</div>').join("");
		})()</script>`)
	reply := p.Do("screenshot", fields{"full_page": true, "format": "png", "mask": ".r40"})
	if img := reply.Picture(); rowsOf(img, 640, green) != 2950 || rowsOf(img, 640, magenta) != 50 ||
		reply.Header.Get("Sightline-Note") != "" {
		t.Fatal(rowsOf(img, 640, green), rowsOf(img, 640, magenta), reply.Header)
	}
}

func TestAnEndlessFeedIsBoundedAndOneThatEndsIsWhole(t *testing.T) {
	for _, trigger := range []string{
		`new IntersectionObserver(([e]) => e.isIntersecting && setTimeout(more, 30)).observe(last)`,
		`addEventListener("scroll", () => scrollY + innerHeight > document.body.scrollHeight - 50 && more())`,
	} {
		for limit, endless := range map[int]bool{4: false, 1e6: true} {
			p := show(
				t,
				fmt.Sprintf(
					`<div id=feed><p class=end style="height: 900px; margin: 0"></div><div id=last></div><script>
				const more = () => feed.children.length < %d && feed.append(feed.firstChild.cloneNode()); %s</script>`,
					limit,
					trigger,
				),
			)
			reply := whole(p)
			height := reply.Picture().Bounds().Dy()
			if strings.Contains(reply.Header.Get("Sightline-Note"), "keeps growing") != endless ||
				!endless && height != 3600 ||
				height > 22_000 {
				t.Fatal(trigger, height, reply.Header)
			} else if again := whole(
				p,
			).Picture().
				Bounds().
				Dy(); again != height {
				t.Fatalf("a second picture is %d high, not %d", again, height)
			}
		}
	}
}

// showListening shows a page that a narrow layout would change, and that lists what it hears.
func showListening(t *testing.T) *testkit.Page {
	p := show(
		t,
		`<style>@keyframes in { from { opacity: 0 } } @media (min-width: 900px) { #badge { animation: in 0.2s 0.2s both } } @media (max-width: 600px) { aside { display: none } }</style>
		<div id=badge class=end></div><aside><input id=field><div id=list style="height: 99px; overflow: auto">`+filler+`</div><iframe id=frame style="width: 50%"></iframe></aside>`+filler+`<script>
		const heard = [], hear = (e) => heard.push(e.type ?? "observed");
		setTimeout(() => {}); field.focus(); list.scrollTop = 300; scrollTo(0, 200);
		function listen() {
			for (const type of ["resize", "scroll", "focusout", "animationstart"]) addEventListener(type, hear, true);
			visualViewport.onresize = frame.contentWindow.onresize = matchMedia("(min-width: 500px)").onchange = hear;
			matchMedia("(min-width: 700px)").addListener(hear);
			new ResizeObserver(([e]) => e.contentRect.width < 1000 && hear({})).observe(badge);
			new MutationObserver(hear).observe(document, {subtree: true, attributes: true, childList: true});
		}</script>`,
	)
	p.Eval(`Promise.all(badge.getAnimations().map((a) => a.finished)).then(listen)`)
	return p
}

// A busy machine can draw frames while Chromium has shrunk the viewport. Here it stays shrunk until one has been drawn.
func TestAPageIsRepairedAfterAFrameAtOnePixel(t *testing.T) {
	p := showListening(t)
	s, _ := testkit.Shared.Sessions.Find(p.ID)
	d, _ := s.Tab().Document(t.Context())
	var spoilt bool
	err := errors.Join(
		d.Call(t.Context(), nil, "shield.raise"),
		s.Context().Resize(t.Context(), browser.Size{Width: 1, Height: 1}),
	)
	testkit.Eventually(t, "the focus is dropped", func() bool {
		return p.Eval(
			`new Promise(requestAnimationFrame).then(() => badge.getAnimations().length === 0 && document.activeElement !== field)`,
		) == "true"
	})
	err = errors.Join(
		err,
		s.Context().Resize(t.Context(), browser.Size{Width: 1280, Height: 720}),
		d.Call(t.Context(), &spoilt, "shield.lower"),
	)
	if err != nil || !spoilt {
		t.Fatalf("the picture would be kept: %v", err)
	}
	p.Holds(
		`[heard, document.activeElement.id, badge.getAnimations().map((a) => a.playState), scrollY]`,
		`[[],"field",["finished"],200]`,
	)
}

func TestAPictureLeavesThePageAsItWas(t *testing.T) {
	p := showListening(t)
	for range 5 {
		whole(p).Picture().Shows(640, 100, green)
	}
	p.Holds(`[heard, document.activeElement.id, list.scrollTop, scrollY]`, `[[],"field",300,200]`)
	p.Do("viewport", fields{"viewport": fields{"width": 640, "height": 700}})
	testkit.Eventually(
		t,
		"a real resize is heard",
		func() bool { return p.Eval(`["resize", "change"].every((type) => heard.includes(type))`) == "true" },
	)
}

func TestClipScaleTransparencyStyleAndConsent(t *testing.T) {
	p := show(
		t,
		filler+`<div class=end style="width: 600px"></div><div style="position: fixed; inset: 0; z-index: 8; background: red"></div>
		<div style="position: fixed; top: 0; z-index: 9">Wir verwenden Cookies. <button>Alle akzeptieren</button></div>`,
	)
	img := p.Do("screenshot", fields{"clip": "590,1990,20,30", "scale": 2, "transparent": true, "css": ".end { background: #00f }"}).
		Picture()
	if _, _, _, alpha := img.At(5, 5).RGBA(); img.Bounds().Dx() != 40 || img.Bounds().Dy() != 60 || alpha != 0 {
		t.Fatal(img.Bounds(), alpha)
	}
	img.Shows(10, 40, blue)
	p.Do("screenshot", fields{"hide_consent": true}).Picture().Shows(640, 300, white)
	after := whole(p).Picture()
	after.Shows(640, 300, red)
	after.Shows(10, 2300, green)
	p.Try("screenshot", fields{"clip": "0,9000,10,10"}).Fails("invalid").Has("1280x2400")
	p.Try("screenshot", fields{"transparent": true, "format": "jpeg"}).Fails("invalid")
	show(
		t,
		shell+`<main>`+filler+`<div class=end></div></main>`,
	).Do("screenshot", fields{"clip": "0,1990,50,50"}).
		Picture().
		Shows(20, 30, green)
}

func TestAnElementInAnotherSitesFrameBelowTheFold(t *testing.T) {
	other := testkit.Serve(
		t,
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, start+`<div class=end></div>`) }),
	)
	p := show(
		t,
		filler+`<section><iframe style="width: 600px; height: 500px" src="`+strings.Replace(
			other,
			"127.0.0.1",
			"localhost",
			1,
		)+`"></iframe></section>`+filler,
	)
	for _, target := range []string{".end", "section"} {
		p.Do("screenshot", fields{"target": target}).Picture().Shows(300, 200, green)
	}
	p.Holds("scrollY", "0")
}
