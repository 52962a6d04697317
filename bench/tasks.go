package main

import (
	"bytes"
	"fmt"
	"image/color"
	"image/jpeg"
	"strings"
	"time"
)

// task is one thing that an agent does with a tool.
type task struct {
	name   string
	rounds int
	// cold marks a task that starts the tool itself, and alone one that has no peer in it.
	cold, alone bool
	// prepare gets ready, unmeasured, and returns one round.
	prepare func(g *agent) round
}

// round does the task once, checks what the tool replied, and notes each cost under a name.
type round func(n int, note func(string, cost))

var tasks = []task{
	{name: "start", rounds: 5, cold: true, prepare: start},
	{name: "snapshot", rounds: 41, prepare: smallSnapshot},
	{name: "click", rounds: 11, prepare: clickAndSee},
	{name: "jpeg", rounds: 31, prepare: pictureAfterChange},
	{name: "form", rounds: 7, prepare: fillForm},
	{name: "long", rounds: 5, prepare: longPage},
	{name: "table", rounds: 1, prepare: table},
	{name: "growth", rounds: 3, alone: true, prepare: growth},
	{name: "change", rounds: 3, alone: true, prepare: change},
	{name: "memory", rounds: 1, cold: true, alone: true, prepare: memory},
}

var appPhrases = []string{
	"Plans",
	"Every plan begins with a free month.",
	"Full name",
	"Create account",
	"You have 0 seats",
}

func start(lane *agent) round {
	return func(_ int, note func(string, cost)) {
		for name, browser := range map[string]string{"start": lane.browser, "shell start": headlessShell} {
			g := lane.connect(lane.tool, browser)
			g.expect(g.open(g, g.URL+"/app"), appPhrases...)
			note(name, g.spent)
			lane.adopt(g.leave())
		}
	}
}

func smallSnapshot(g *agent) round {
	g.open(g, g.URL+"/app")
	return func(_ int, note func(string, cost)) {
		note("snapshot", g.measure(func() { g.expect(g.snapshot(g), appPhrases...) }))
	}
}

func clickAndSee(g *agent) round {
	seen := g.open(g, g.URL+"/app")
	button := g.ref(seen, "button", "Add a seat")
	return func(n int, note func(string, cost)) {
		note("click", g.measure(func() { g.expect(g.click(g, button), fmt.Sprintf("You have %d seats", n+1)) }))
	}
}

func pictureAfterChange(g *agent) round {
	easel, address := g.newEasel()
	g.open(g, address)
	colours := []color.RGBA{{R: 255, G: 200, B: 200}, {R: 200, G: 255, B: 200}, {R: 200, G: 200, B: 255}}
	return func(n int, note func(string, cost)) {
		colour := colours[n%len(colours)]
		g.adopt(easel.paint(colour))
		note("jpeg", g.measure(func() { g.expectColour(g.picture(g), colour) }))
	}
}

// expectColour fails unless a reply holds a full-sized JPEG of the page in a colour.
func (g *agent) expectColour(r reply, wanted color.RGBA) {
	picture, err := jpeg.Decode(bytes.NewReader(r.image))
	if err != nil {
		g.fail("gave no JPEG: %v\n%s", err, r.text)
		return
	}
	size := picture.Bounds().Size()
	fmt.Fprintln(g.transcript, "the picture is", size)
	got := color.RGBAModel.Convert(picture.At(size.X*3/4, size.Y/2)).(color.RGBA)
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) < 12 }
	if size.X < 1280 || !near(got.R, wanted.R) || !near(got.G, wanted.G) || !near(got.B, wanted.B) {
		g.fail("gave a picture of %v in %v, and the page is %v", size, got, wanted)
	}
}

func fillForm(g *agent) round {
	return func(_ int, note func(string, cost)) {
		seen := g.open(g, g.URL+"/app")
		f := form{
			checkbox: g.ref(seen, "checkbox", "Accept the terms"),
			button:   g.ref(seen, "button", "Create account"),
			cue:      "Welcome",
		}
		f.fields = []field{
			{name: "Full name", value: "Ada Lovelace"},
			{name: "Email", value: "ada@example.test"},
			{name: "Company", value: "Alder Ltd"},
		}
		for i := range f.fields {
			f.fields[i].ref = g.ref(seen, "textbox", f.fields[i].name)
		}

		answer := welcome(f.fields[0].value, f.fields[1].value, f.fields[2].value, "on")
		note("form", g.measure(func() { g.expect(g.submit(g, f), answer) }))
	}
}

// Plain text from the start, the middle and the end of library/stdtypes.html.
var longPhrases = []string{
	"The following sections describe the standard types that are built into the interpreter.",
	"Return a copy of the string with its first character capitalized and the rest lowercased.",
	"Dictionaries preserve insertion order.",
	"The Python Software Foundation is a non-profit corporation.",
}

func longPage(g *agent) round {
	g.open(g, g.URL+"/python/library/stdtypes.html")
	return func(_ int, note func(string, cost)) {
		if g.windowed {
			note("long default", g.measure(func() { g.expect(g.snapshot(g), longPhrases[0], "go on with offset=") }))
		}
		note("long", g.measure(func() { g.expect(g.whole(g), longPhrases...) }))
	}
}

// expectOrders fails unless a reply holds every row's customer and button, in order.
func (g *agent) expectOrders(r reply, rows int) {
	rest := r.text
	for row := range rows {
		for _, phrase := range []string{customer(row), `button "Edit"`} {
			var found bool
			_, rest, found = strings.Cut(rest, phrase)
			if !found {
				g.fail("left out %s of row %d", phrase, row)
				return
			}
		}
	}
}

func table(g *agent) round {
	g.open(g, g.URL+"/orders/1000")
	return func(_ int, note func(string, cost)) {
		note("table", g.measure(func() { g.expectOrders(g.whole(g), 1000) }))
	}
}

// growth does the same on a page and on one of ten times the size.
func growth(g *agent) round {
	return func(_ int, note func(string, cost)) {
		for _, rows := range []int{1000, 10_000} {
			var seen reply
			note(fmt.Sprint("open ", rows), g.measure(func() { seen = g.open(g, fmt.Sprint(g.URL, "/orders/", rows)) }))
			note(fmt.Sprint("whole ", rows), g.measure(func() { g.expectOrders(g.whole(g), rows) }))
			button := g.ref(seen, "button", "Export")
			note(fmt.Sprint("click ", rows), g.measure(func() { g.expect(g.click(g, button), "Exported 1 times") }))
		}
	}
}

// change clicks several times on a short table and on a long one. Each click changes one line, and the first also walks the whole page.
func change(g *agent) round {
	const clicks = 7
	return func(_ int, note func(string, cost)) {
		for _, rows := range []int{100, 10_000} {
			button := g.ref(g.open(g, fmt.Sprint(g.URL, "/orders/", rows)), "button", "Export")
			for n := range clicks {
				time.Sleep(breather)
				note(
					fmt.Sprint("change ", rows),
					g.measure(func() { g.expect(g.click(g, button), fmt.Sprintf("Exported %d times", n+1)) }),
				)
			}
		}
	}
}
