package picturing

import (
	"bytes"
	"regexp"
	"strconv"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestAPhoneKeepsItsTouchStyles(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(t, fields{"device": "Pixel 7", "html": start + `
		<style>.end { background: red } @media (hover: none) and (pointer: coarse) { .end { background: #0a0 } }</style>
		<div style="height: 900px"></div><div class=end></div>
		<script>let changes = 0; matchMedia("(hover: none)").onchange = () => changes++</script>`})
	img := whole(p).Picture()
	img.Shows(10, img.Bounds().Dy()-10, green)
	p.Holds(`[matchMedia("(hover: none)").matches, changes]`, "[true,0]")
}

// drawRows fills #rows with those of its ten that are in view at an offset.
const drawRows = `<script>function drawRows(offset) {
	rows.innerHTML = "";
	for (let n = Math.floor(offset / 200); n < Math.min(10, (offset + innerHeight) / 200); n++) {
		rows.innerHTML += '<div style="position: absolute; width: 100%; height: 200px; background: #0a0; top: ' + n * 200 + 'px"></div>';
	}
}</script>`

const emptyRows = `<div id=rows style="height: 2000px; position: relative"></div>`

// lateRows is a list in a pane that draws its rows so many milliseconds after a scroll.
func lateRows(delay int) string {
	return shell + `<main id=pane>` + emptyRows + `</main>` + drawRows + `<script>
		let timer;
		drawRows(0);
		pane.onscroll = () => {
			clearTimeout(timer);
			timer = setTimeout(() => drawRows(pane.scrollTop), ` + strconv.Itoa(delay) + `);
		}</script>`
}

func TestWhatScriptsDrawOrMoveIsPicturedWhole(t *testing.T) {
	t.Parallel()
	const tall = `<div id=content style="height: 2000px; background: #0a0; transform: translateY(-300px)"></div>`
	for kind, html := range map[string]string{
		"rows that are drawn late": lateRows(250),
		"a few large rows":         emptyRows + drawRows + `<script>(onscroll = () => drawRows(scrollY))()</script>`,
		"a transform that follows the page": `<body style="height: 2000px">
			<div style="position: fixed; inset: 0; overflow: hidden">` + tall + `</div>`,
		"sections that a script slides and hides": `<style>html { overflow: hidden }</style>
			<div style="height: 2000px; background: #0a0; transform: translateY(-300px); opacity: 0"></div>`,
		"a transform in a pane": shell + `<nav></nav><main style="overflow: hidden">` + tall + `</main>`,
		"a pane that takes the wheel": shell + `<nav></nav><main id=pane style="overflow: hidden">
			<div style="height: 2000px; background: #0a0"></div></main>
			<script>pane.addEventListener("wheel", (event) => (pane.scrollTop += event.deltaY))</script>`,
		"a fixed background": `<div style="height: 2000px; background: linear-gradient(#0a0, #0a0) fixed no-repeat"></div>`,
		"a fixed backdrop":   filler + `<div style="position: fixed; inset: 0; z-index: -1; background: #0a0"></div>`,
		"a fixed sidebar":    filler + `<nav style="position: fixed; inset: 0 auto 0 0; width: 300px; background: #0a0"></nav>`,
		"a sidebar beside a virtual list": `<nav style="position: fixed; z-index: 1; inset: 0 auto 0 0; width: 300px; background: #0a0"></nav>
			<div style="margin-left: 300px">` + emptyRows + `</div>` + drawRows + `<script>(onscroll = () => drawRows(scrollY))()</script>`,
		"a sticky sidebar": `<div style="display: flex">
			<nav style="position: sticky; top: 0; height: 100vh; width: 300px; background: #0a0"></nav>` + filler + `</div>`,
	} {
		t.Run(kind, func(t *testing.T) {
			reply := whole(show(t, html))
			img := reply.Picture()
			if rows := rowsOf(img, 250, green); rows != 2000 || img.Bounds().Dy() != 2000 {
				t.Errorf("%d of its %d rows are green", rows, img.Bounds().Dy())
			}
			if note := reply.Header.Get("Sightline-Note"); note != "" {
				t.Errorf("it has the note %q", note)
			}
		})
	}
}

func TestAnElementThatIsWiderThanItsPane(t *testing.T) {
	t.Parallel()
	p := show(t, `<div id=pane style="width: 500px; padding: 10px; overflow: auto">
		<div id=chart style="width: 1400px; height: 50px; background: linear-gradient(90deg, #00f 700px, #0a0 0)"></div></div>`)
	p.Eval("pane.scrollLeft = 77")
	img := p.Do("screenshot", fields{"target": "#chart", "format": "png"}).Picture()
	if size := img.Bounds().Size(); size.X != 1400 || size.Y != 50 {
		t.Fatalf("the picture is %v", size)
	}
	for x, want := range map[int]rgb{0: blue, 699: blue, 700: green, 1399: green} {
		img.Shows(x, 25, want)
	}
	p.Holds("pane.scrollLeft", "77")
}

func TestAMaskCoversOnlyWhatShows(t *testing.T) {
	t.Parallel()
	p := show(t, `<div style="height: 80px; overflow: auto"><div id=log style="height: 600px">
		<b style="position: absolute; top: 600px; width: 50px; height: 50px; background: red"></b></div></div><div class=end></div>`)
	img := p.Do("screenshot", fields{"mask": "#log", "format": "png"}).Picture()
	img.Shows(10, 79, magenta)
	img.Shows(10, 80, green)
	img.Shows(10, 610, magenta) // the pane does not clip what is placed against the page
}

func TestAMaskNeverFailsOpen(t *testing.T) {
	t.Parallel()
	p := show(t, `<div id=box></div><script>
		const card = '<p class=card style="background: red; height: 50px">Balance</p>';
		let shown = false;
		setInterval(() => (box.innerHTML = (shown = !shown) ? card : ""), 25)</script>`)
	for _, mask := range []string{".card", "text=Balance"} {
		for range 2 {
			reply := p.Try("screenshot", fields{"mask": mask, "format": "png"})
			if !bytes.HasPrefix(reply.Body, []byte("\x89PNG")) {
				reply.Fails("not_actionable")
			} else if left := count(reply.Picture(), isRed); left > 0 {
				t.Fatalf("%d pixels show through the mask %s", left, mask)
			}
		}
	}
}

var sheetSize = regexp.MustCompile(`/MediaBox \[0 0 (\d+)[.\d]* (\d+)[.\d]*\]`)

func TestAPDFHoldsAPaneAndTurnsThePagesOwnPaper(t *testing.T) {
	t.Parallel()
	p := show(t, shell+`<style>@page { size: A5 }</style><main><p style="height: 3000px">Opening<p>Closing</main>`)
	for _, c := range []struct {
		request       fields
		width, height int
	}{
		{fields{}, 420, 595},
		{fields{"landscape": true}, 595, 420},
		{fields{"paper": "letter", "landscape": true}, 792, 612},
	} {
		c.request["format"] = "pdf"
		sheets := sheetSize.FindAllSubmatch(p.Do("screenshot", c.request).Body, -1)
		if len(sheets) < 4 {
			t.Fatalf("%v gives %d sheets", c.request, len(sheets))
		}
		for side, want := range []int{c.width, c.height} {
			if got, _ := strconv.Atoi(string(sheets[0][side+1])); got < want-2 || got > want+2 {
				t.Errorf("%v gives %s", c.request, sheets[0][0])
			}
		}
	}
	p.Holds(`document.querySelector("main").clientHeight`, "720")
}
