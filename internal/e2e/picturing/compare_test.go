package picturing

import (
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

const shopCSS = `:root {
  --brand: #06c;
}
body {
  font: 16px sans-serif;
  color: #222;
}
.btn {
  padding: 8px;
  background: var(--brand);
}
.btn:hover { color: red }
h1::after {
  content: "!";
}
li:nth-child(3) {
  background: #eee;
}
.wide {
  width: 300px;
}`

const shopHTML = `<h1>Cart</h1>
<button class=btn>One</button> <button class=btn>Two</button> <button class="btn">Three</button>
<p id=total>Total</p>
<ul><li>Alder<li>Birch<li>Cedar<li>Elm<li>Fir</ul>
<canvas id=c width=60 height=40></canvas><a href=/help>Help</a>
<script>c.getContext("2d").fillRect(5, 5, 20, 20)</script>`

func TestCompareListsTheCause(t *testing.T) {
	p := openProject(t, shopCSS, shopHTML)
	p.Try("compare", nil).Fails("not_found")
	p.Do("remember", nil)
	for _, c := range [][3]string{
		{"padding: 8px", "padding: 12px", "padding 8px → 12px on 3 .btn  app.css:9  (moved "},
		{"#06c", "#c60", "--brand #06c → #c60 on :root, used by 3 elements  app.css:2"},
		{"#222", "#252525", "color rgb(34, 34, 34) → rgb(37, 37, 37) on body  app.css:6"},
		{"font: 16px", "font: 18px", "app.css:5"},
		{`"!"`, `"?"`, "app.css:14"},
		{"#eee", "#ddd", "on li:nth-child(3)  app.css:17"},
		{"  padding: 8px;\n", "", "on 3 .btn  app.css:8"},
		{">Total", ">Sum", `text "Total" → "Sum" in p#total  index.html:4`},
		{"<li>Birch", "", `removed li "Birch"`},
		{"<p id", "<h2>New</h2><p id", `added h2 "New"  index.html:4  (moved `},
		{"<p id", "<hr class=wide><p id", `added hr.wide  index.html:4`},
		{`class="btn"`, `class="btn wide"`, "width auto → 300px on button.btn  app.css:20"},
		{"/help", "/faq", `href "/help" → "/faq"`},
		{"20, 20", "20, 30", "pixels that nothing explains, in canvas#c"},
	} {
		p.edit(strings.Replace(shopCSS, c[0], c[1], 1), strings.Replace(shopHTML, c[0], c[1], 1))
		if reply := p.Do("compare", nil).
			Is("same", false); !strings.Contains(reply.Text, c[2]) ||
			!strings.HasPrefix(reply.Text, "1 change") && c[1] != "" {
			t.Errorf("for %s, want only %s, got:\n%s", c[1], c[2], reply.Text)
		}
	}
	p.Do("compare", testkit.Fields{"ignore": "canvas"}).Is("same", true)
	p.Do("compare", testkit.Fields{"target": "ul"}).Is("same", true)
	if size := testkit.Shared.Do(t, "GET", p.Do("compare", nil).String("image_url"), nil).
		Picture().
		Bounds(); size.Dx() < 2*1280 {
		t.Fatal(size)
	}
	p.edit(strings.Replace(shopCSS, "color: red", "color: blue", 1), shopHTML)
	p.Do("compare", nil).Is("same", true).Has(".btn:hover { color }")
}

func TestTwoPagesAreComparedByTheCommand(t *testing.T) {
	a, b, cli := openProject(
		t,
		shopCSS,
		shopHTML,
	), openProject(
		t,
		strings.Replace(shopCSS, "8px", "9px", 1),
		shopHTML,
	), testkit.NewCLI(
		t,
	)
	cli.Run("compare", filepath.Join(a.dir, "index.html"), filepath.Join(b.dir, "index.html")).
		Exits(1).
		Has("padding 8px → 9px on 3 .btn  app.css:9")
	cli.Run("compare", filepath.Join(a.dir, "index.html"), filepath.Join(a.dir, "index.html")).Exits(0).Has("same")
}

func TestResolvingSaysWhatElseChanged(t *testing.T) {
	p := openProject(t, shopCSS, shopHTML)
	note := func(more testkit.Fields) string {
		more["session"], more["target"] = p.ID, `button "One"`
		return "/v1/annotations/" + testkit.Shared.Do(t, "POST", "/v1/annotations", more).OK().String("id")
	}
	plain, wanting, untouched := note(
		testkit.Fields{},
	), note(
		testkit.Fields{"wanted": testkit.Fields{"css": "padding: 12px; color: white"}},
	), note(
		testkit.Fields{},
	)
	testkit.Shared.Do(t, "GET", wanting, nil).Has(`padding: 12px (now "8px")  app.css:9`)
	testkit.Shared.Do(t, "GET", wanting+"/pictures/rendering", nil).Fails("not_found")
	testkit.Shared.Do(t, "POST", untouched+"/resolve", nil).Has("Nothing changed")
	p.write(strings.Replace(shopCSS, "8px", "12px", 1), strings.Replace(shopHTML, ">Total", ">Sum", 1))
	testkit.Shared.Do(t, "POST", plain+"/resolve", nil).
		Has("Changed on the element:\n    - padding 8px → 12px on 3 .btn  app.css:9", "reaches 2 other", "Also changed on the page:\n    - text")
	testkit.Shared.Do(t, "POST", wanting+"/resolve", nil).Has("NOT as wanted: color is rgb(0, 0, 0), not white.")
}

func TestAFailedBaselineAndAnAuditNameTheLine(t *testing.T) {
	p, cli := openProject(t, shopCSS, shopHTML), testkit.NewCLI(t)
	cli.Dir = p.dir
	run := func(args ...string) testkit.Reply {
		return cli.Pipe("", append([]string{"check", "cart.yaml", "--server", testkit.Shared.URL}, args...)...)
	}
	p.add("cart.yaml", "file_path: index.html\nsteps: [{action: screenshot, mask: ul}]")
	run("--update").Exits(0)
	p.edit(
		strings.Replace(
			shopCSS,
			"8px",
			"9px",
			1,
		)+"\nul {\nwidth: 1500px; background: #eee }\n.fresh { border-image: url(a.png) 3 }",
		strings.Replace(shopHTML, "Birch", "<b class=fresh>Hazel</b>", 1),
	)
	run().Exits(1).Has("padding 8px → 9px on 3 .btn app.css:9").Lacks("Hazel", "border-image")
	p.Do("audit", nil).Has("by ul { width: 1500px }  app.css:23")
}

func TestAPageIsComparedWhereItWasScrolledTo(t *testing.T) {
	p := openProject(
		t,
		"nav { position: fixed }\n.solid { background: red }\n",
		`<nav id=bar>Bar</nav><div style="height: 3000px"></div>
<script>onscroll = () => bar.classList.toggle("solid", scrollY > 0)</script>`,
	)
	p.Do("remember", nil)
	p.Act("scroll", "", "direction", "down")
	p.Do("compare", nil).Is("same", true)
	p.Holds(`[scrollY > 0, bar.className]`, `[true,"solid"]`)
}

func TestAShadowThatTailwindCopiedIsNamedInTheTheme(t *testing.T) {
	const built, html = ".lift {\n--tw-shadow: 0 2px var(--tw-shadow-color, rgb(0, 0, 9));\nbox-shadow: var(--tw-shadow) }", "<p class=lift>Card"
	p := openProject(t, built, html)
	p.Do("remember", nil)
	p.add("theme.css", "@theme {\n--shadow-lift: 0 2px rgb(200, 0, 9);\n}")
	p.edit(strings.Replace(built, "0, 0, 9", "200, 0, 9", 1), html)
	p.Do("compare", nil).Has("--shadow-lift", "theme.css:2")
}

func TestAChartIsComparedOnceItHasDrawnItself(t *testing.T) {
	const chart = `<canvas id=c></canvas><script>const began = performance.now();
(function draw() {
  const part = Math.min(1, (performance.now() - began) / 1200);
  c.getContext("2d").fillRect(0, 0, Math.round(part * 300), 99);
  if (part < 1) requestAnimationFrame(draw);
})()</script>`
	p := openProject(t, "", chart)
	p.Eval("new Promise((done) => setTimeout(done, 1300))")
	p.Do("remember", nil)
	p.edit("", chart)
	p.Do("compare", nil).Is("same", true)
}

func TestAVariableIsTheCauseFarDownAPane(t *testing.T) {
	const css = ":root {\n--ink: red }\nbody { margin: 0 }\nmain { height: 100vh; overflow: auto }\np { margin-top: 1500px; color: var(--ink) }"
	p := openProject(t, css, "<main>Top<p>Late</main>")
	p.Do("remember", nil)
	p.edit(strings.Replace(css, "red", "blue", 1), "<main>Top<p>Late</main>")
	p.Do("compare", nil).Has("1 change", "--ink red → blue", "app.css:2")
}

func TestAPageWithAFrameThatHasNotLoadedYetIsCompared(t *testing.T) {
	p := openProject(
		t,
		"div { height: 100px; overflow: hidden }\niframe { margin-top: 9000px }\n",
		`<h1>Shop</h1><div><iframe title=Map loading=lazy src="/map"></iframe></div>
<details><summary>Film</summary><iframe title=Film loading=lazy src="/film" style="margin: 0"></iframe></details>`,
	)
	p.Do("snapshot", nil).Lacks("incomplete")
	p.Do("remember", nil).Lacks("incomplete")
	p.Do("compare", nil).Is("same", true)
}
