package picturing

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

// project is a page with a style sheet, opened as files so that it has lines.
type project struct {
	*testkit.Page
	t   testing.TB
	dir string
}

func openProject(t testing.TB, css, html string) project {
	p := project{t: t, dir: t.TempDir()}
	p.write(css, html)
	p.Page = testkit.Shared.Open(t, testkit.Fields{"file_path": filepath.Join(p.dir, "index.html")})
	return p
}

func (p project) add(name, text string) {
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

func (p project) write(css, html string) {
	p.add("app.css", css)
	p.add("index.html", "<!doctype html><link rel=stylesheet href=app.css><body>\n"+html)
}

func (p project) edit(css, html string) {
	p.write(css, html)
	p.Do("navigate", testkit.Fields{"history": "reload"})
}

// spread puts each declaration on a line of its own, and finds the line that is marked with ¶.
func spread(css string) (string, int) {
	css = strings.NewReplacer("{", "{\n", ";", ";\n", "}", "\n}\n").Replace(css)
	before, _, _ := strings.Cut(css, "¶")
	return strings.Replace(css, "¶", "", 1), strings.Count(before, "\n") + 1
}

func TestExplainNamesTheDecidingLine(t *testing.T) {
	const (
		one    = `<div class=a><p id=t>Some words</p></div>`
		nested = `<div class=a><div class=b><p id=t>Some words</p></div></div>`
		two    = `<div class=a><p id=t>Some words</p></div><div class=o>Over</div>`
		long   = `<div class=a><div class=b><p id=t>Many words that go on and on, and on and on again</p></div></div>`
		over   = `.o{position:absolute;inset:0;background:red;z-index:2}`
	)
	p := openProject(t, "", one)
	for name, c := range map[string][4]string{
		"display on an ancestor":    {"invisible", "", `.b{color:red}.a{margin:0;¶display:none}`, nested},
		"inherited visibility":      {"invisible", "", `.a{¶visibility:hidden}p{color:red}`, nested},
		"opacity":                   {"invisible", "", `.a{¶opacity:0}`, nested},
		"a media query":             {"invisible", "", `p{display:block}@media (min-width:600px){p{¶display:none}}`, one},
		"a container query":         {"invisible", "", `.a{container-type:inline-size;width:200px}@container (width<300px){p{¶display:none}}`, one},
		"no height":                 {"invisible", "", `p{overflow:hidden;¶max-height:0}`, one},
		"scaled away":               {"invisible", "", `.a{¶transform:scale(0)}`, one},
		"off the page":              {"invisible", "", `.a{position:absolute;¶left:-9999px}`, one},
		"a drawer":                  {"invisible", "", `.a{position:fixed;left:0;width:200px;¶transform:translateX(-100%)}`, one},
		"for screen readers":        {"invisible", "", `p{position:absolute;¶clip:rect(0,0,0,0)}`, one},
		"white on white":            {"invisible", "", `.a{background:#fff}p{¶color:#fff}`, one},
		"no font size":              {"invisible", "", `p{height:20px;¶font-size:0}`, one},
		"a menu in a card":          {"clipped", "", `.a{position:relative;height:30px;¶overflow:hidden}p{position:absolute;top:5px;height:48px}`, one},
		"past a static clipper":     {"clipped", "", `.a{position:relative;height:40px;¶overflow:clip}.b{overflow:hidden;height:5px}p{position:absolute;top:5px;height:48px}`, nested},
		"paint containment":         {"clipped", "", `.a{height:25px;¶contain:paint}`, one},
		"an ellipsis":               {"clipped", "", `p{width:50px;white-space:nowrap;¶overflow:hidden;text-overflow:ellipsis}`, one},
		"a line clamp":              {"clipped", "", `p{width:60px;display:-webkit-box;-webkit-box-orient:vertical;overflow:hidden;¶-webkit-line-clamp:2}`, long},
		"a higher z-index":          {"covered", "", `.o{position:absolute;inset:0;background:red;¶z-index:2}`, two},
		"a fixed bar":               {"covered", "", `.o{¶position:fixed;top:0;height:90px;width:100%;background:red}`, two},
		"a transform's context":     {"covered", "", over + `.a{¶transform:translateZ(0)}p{position:relative;z-index:99}`, two},
		"an opacity's context":      {"covered", "", over + `.a{¶opacity:.99}p{position:relative;z-index:99}`, two},
		"a lower z-index's context": {"covered", "z-index", over + `.a{position:relative;¶z-index:1}p{position:relative;z-index:99}`, two},
		"a static z-index":          {"covered", "", over + `p{¶z-index:99}`, two},
		"an unseen layer":           {"covered", "", `.o{¶position:fixed;inset:0;opacity:0}`, two},
		"a fixed width":             {"overflowing", "", `.a{width:200px}p{¶width:300px}`, one},
		"a minimum width":           {"overflowing", "", `.a{width:200px}p{width:100%;¶min-width:300px}`, one},
		"no wrapping":               {"overflowing", "", `.a{width:100px}.b{¶white-space:nowrap}`, long},
		"a flex minimum":            {"overflowing", "", `.a{display:flex;width:100px}.b{¶flex:1}p{white-space:nowrap;overflow:hidden}`, long},
		"a grid minimum":            {"overflowing", "", `.a{display:grid;width:100px;¶grid-template-columns:1fr}p{white-space:nowrap;overflow:hidden}`, long},
		"no shrinking":              {"overflowing", "", `.a{display:flex;width:100px}p{¶flex-shrink:0}`, strings.Replace(one, "Some words", "Some words and more words", 1)},
		"a fixed height":            {"overflowing", "", `p{width:60px;¶height:20px}`, long},
		"a maximum width":           {"size", "", `p{width:500px;¶max-width:300px}`, one},
		"an ancestor's width":       {"size", "width", `.a{¶width:300px}`, nested},
		"a flex basis":              {"size", "width", `.a{display:flex}p{width:50px;¶flex:0 0 200px}`, one},
		"a grid track":              {"size", "width", `.a{display:grid;¶grid-template-columns:240px 1fr}`, one},
		"inheritance":               {"value", "color", `body{color:blue}.a{¶color:red}`, nested},
		"specificity":               {"value", "color", `#t{¶color:red}.a p{color:blue}`, one},
		"importance":                {"value", "color", `p{¶color:red !important}#t{color:blue}`, one},
		"a layer":                   {"value", "color", `p{¶color:red}@layer x{#t{color:blue}}`, one},
		"important layers":          {"value", "color", `@layer x{p{¶color:red !important}}@layer y{#t{color:blue !important}}#t{color:green !important}`, one},
		"a logical shorthand":       {"value", "padding-left", `p{padding:1px;¶padding-inline:9px}`, one},
		"a shorthand of a variable": {"value", "margin-top", `:root{--m:3px}p{margin-top:1px;¶margin:var(--m)}`, one},
		"a mistake":                 {"value", "color", `p{¶color:red;color:bleu}`, one},
		"nesting":                   {"value", "font-size", `.a{font-size:9px;p{¶font:20px serif}}`, one},
		"a variable":                {"value", "--c", `:root{--c:blue}.a{¶--c:red}`, nested},
		"inherit":                   {"value", "border-top-color", `.a{¶border:1px solid red}p{border:inherit}`, one},
	} {
		css, line := spread(c[2])
		p.edit(css, c[3])
		reply := p.Do("explain", testkit.Fields{"target": "#t", "property": c[1]})
		if reply.String("causes.0.file") != "app.css" || reply.Get("causes.0.line") != float64(line) ||
			c[1] == "" && reply.String("causes.0.effect") != c[0] {
			t.Errorf("%s: want %s at line %d, got:\n%s", name, c[0], line, reply.Text)
		}
	}
}

func TestExplainFollowsVariablesAndLeavesThePageAlone(t *testing.T) {
	p := openProject(
		t,
		":root {\n--c: red }\np {\ncolor: blue; transition: all 9s }\n#t {\ncolor: var(--c); width: 90px }",
		`<div style="height: 20px; overflow: auto"><p id=t>Words<p style="height: 900px"></div><button hidden>Save</button><script>
		heard = []; document.querySelector("div").scrollTop = 5; new MutationObserver(() => heard.push("dom")).observe(document, {subtree: true, attributes: true, childList: true})</script>`,
	)
	p.Eval(`for (const type of ["scroll", "transitionrun"]) addEventListener(type, () => heard.push(type), true)`)
	p.Do("explain", testkit.Fields{"target": "#t", "property": "color"}).
		Is("causes.0.line", 6).
		Is("causes.1.property", "--c").
		Is("causes.1.line", 2).
		Is("overridden.0.line", 4)
	p.Do("explain", testkit.Fields{"target": "#t"}).Has("is 90 px wide")
	p.Do("explain", testkit.Fields{"target": `button "Save"`}).Has("hidden attribute").Is("causes.0.file", "index.html")
	p.Try("explain", testkit.Fields{"target": "#t", "property": "colour"}).Fails("invalid")
	p.Holds(`[heard, document.querySelector("div").scrollTop, document.adoptedStyleSheets.length]`, "[[],5,0]")
}

func TestAStyleIsTriedAndReset(t *testing.T) {
	p := openProject(t, ".a {\ncolor: red;\npadding: 2px }", `<span class=a>Words</span>`)
	p.Act("style", ".a", "css", "padding: 9px; width: 50px; color: red", "text", "Others").
		Has("padding: 9px took effect (was 2px); edit app.css:3", "width: 50px has no effect, as the display is inline", "color: red has no effect", `"Others"`)
	p.Steps(testkit.Step("style", ".a", "css", "padding: wide")).Fails("invalid")
	p.Act("style", "", "reset", true)
	p.Holds(
		`[document.querySelector("span").outerHTML, getComputedStyle(document.querySelector("span")).padding]`,
		`["<span class=\"a\">Words</span>","2px"]`,
	)
}
