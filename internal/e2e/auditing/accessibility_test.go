package auditing

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

const head = "<!doctype html><html lang=en><title>Shop</title><link rel=icon href=data:,>\n"

var onlyAccessibility = fields{"kinds": []string{"accessibility"}}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func axeSource(t *testing.T) string {
	t.Helper()
	source, err := os.ReadFile(testkit.Path("node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// openInProject opens a page of a project that has axe-core among its packages.
func openInProject(t *testing.T, body string) *testkit.Page {
	dir := t.TempDir()
	write(t, dir, "node_modules/axe-core/axe.min.js", axeSource(t))
	return testkit.Shared.Open(t, fields{"file_path": write(t, dir, "index.html", head+body), "project_root": dir})
}

func wantRules(t *testing.T, reply testkit.Reply, want ...string) {
	t.Helper()
	var got []string
	for _, issue := range issuesOf(t, reply) {
		got = append(got, issue.Rule+" "+issue.Selector)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Fatalf("got %q\nwant %q\n%s", got, want, reply.Text)
	}
}

func TestAxeIssuesHaveTheirLinesAndOneCauseIsOneIssue(t *testing.T) {
	t.Parallel()
	p := openInProject(
		t,
		`<meta http-equiv=Content-Security-Policy content="script-src 'unsafe-inline'"><main><h1>Shop</h1>
<p class=row><input id=first></p>
<p class=row><input id=second></p>
<p id=pale style="color:#bbb">Pale</p><div id=list></div></main><script>
for (const id of ["a", "b", "c", "d", "e"]) list.append(Object.assign(document.createElement("button"), {id, style: "width:30px;height:30px"}));
Array.prototype.map = Element.prototype.getAttribute = null</script>`,
	)
	p.Do("audit", nil).Lacks("accessibility")
	reply := p.Do("audit", fields{"accessibility": true}).
		Is("verdict", "fail").
		Has("[label] index.html:3:", "[label] index.html:4:", "[button-name, 5 elements] index.html:6:")
	wantRules(t, reply, " #pale", "label #first", "label #second", "button-name #a")
	p.Holds("typeof axe", `"undefined"`)
	wantRules(
		t,
		p.Do("audit", fields{"kinds": []string{"accessibility"}, "ignore": []string{".row"}}),
		"button-name #a",
	)
}

func TestAccessibilityIsAuditedInFramesOfAnyOrigin(t *testing.T) {
	t.Parallel()
	other := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><input id=far><button id=ringless style="outline:0">Pay</button>`)
	}))
	p := openInProject(
		t,
		`<main><h1>Shop</h1><button>Before</button><iframe title=Near srcdoc="<input id=near>"></iframe>
		<iframe title=Far src="`+strings.Replace(other, "127.0.0.1", "localhost", 1)+`"></iframe><button>After</button></main>`,
	)
	wantRules(
		t,
		p.Do("audit", onlyAccessibility).Has("inside a frame"),
		"label #near",
		"label #far",
		"focus-visible #ringless",
	)
}

func TestWhatOnlyTheKeyboardShows(t *testing.T) {
	t.Parallel()
	p := openInProject(
		t,
		`<style>button,a,input,[role]{display:inline-block;min-width:30px;min-height:30px;margin:4px} .own:focus{outline:0;background:#fc0}</style><main><h1>Shop</h1>
		<input id=start aria-label=Name> <input type=date aria-label=Day> <button class=own>Own mark</button> <button id=ringless style="outline:none">No mark</button>
		<button id=skipped tabindex=-1>Skipped</button> <span id=fake role=button>Fake</span> <div id=plain onclick="void 0">Only for a mouse</div> <a id=shy href=/a onfocus="blur()">Shy</a>
		<button disabled>Off</button> <label><input type=radio name=size checked>Small</label> <label><input type=radio name=size>Large</label>
		<div role=tablist><button role=tab>One</button><button role=tab tabindex=-1>Two</button></div>
		<p style="margin-top:2000px"><input id=trap aria-label=Code> <a href=/end>End</a></main>`,
	)
	p.Eval("start.focus()")
	always := []string{
		"focus-visible #ringless",
		"keyboard-unreachable #skipped",
		"keyboard-unreachable #fake",
		"keyboard-unreachable #plain",
	}
	p.Eval("shy.onfocus = () => shy.blur(), 0")
	wantRules(t, p.Do("audit", onlyAccessibility), append(always, "keyboard-unreachable #shy")...)
	p.Holds("[document.activeElement.id, scrollY]", `["start",0]`)
	p.Eval(`trap.onkeydown = (event) => event.key !== "Tab", 0`)
	wantRules(t, p.Do("audit", onlyAccessibility), append(always, "keyboard-trap #trap")...)
	p.Eval(`trap.onkeyup = (event) => { if (event.key === "Escape") trap.onkeydown = null }, 0`)
	wantRules(t, p.Do("audit", onlyAccessibility), always...)
}

func TestAHandOnHoverMarksAControlAndAStandingOutlineIsNoFocus(t *testing.T) {
	t.Parallel()
	p := openInProject(
		t,
		`<style>main p:hover{cursor:pointer} button{min-width:30px;min-height:30px;outline:2px solid}</style>
		<main><h1>Shop</h1><p id=fold>Details</p><p>Only text</p><button id=boxed>Buy</button></main><script>fold.addEventListener("click", () => {})</script>`,
	)
	wantRules(t, p.Do("audit", onlyAccessibility), "keyboard-unreachable #fold", "focus-visible #boxed")
}

func TestAModalDialogIsNoTrap(t *testing.T) {
	t.Parallel()
	p := openInProject(
		t,
		`<main><h1>Shop</h1><a href=/behind>Behind</a><div role=dialog aria-modal=true aria-label=Sure style="position:fixed;inset:0;background:#fff">
		<button id=yes>Yes</button> <button onkeydown="yes.focus(); return false">No</button></div></main><script>yes.focus()</script>`,
	)
	wantRules(t, p.Do("audit", onlyAccessibility))
}

func TestAxeIsFoundWhereItIsInstalled(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	write(t, cli.Dir, "index.html", head+"<main><h1>Shop</h1>\n<input></main>")
	cli.Run("audit", "./index.html", "--accessibility").
		Exits(2).
		Has("sightline install", "npm install --save-dev axe-core")
	for _, cache := range []string{".cache", "Library/Caches"} {
		write(t, cli.Home, cache+"/sightline/axe-core/axe.min.js", axeSource(t))
	}
	cli.Run("audit", "./index.html", "--accessibility").Exits(1).Has("[label] index.html:3:1")

	// The pinned one wins over whatever the project has.
	write(t, cli.Dir, "node_modules/axe-core/axe.min.js", "/*! axe v3.5.0 */ <html>Not found")
	cli.Run("audit", "./index.html", "--accessibility").Lacks("axe-core").Has("audit ")
	for _, cache := range []string{".cache", "Library/Caches"} {
		write(t, cli.Home, cache+"/sightline/axe-core/axe.min.js", "")
	}
	cli.Run("audit", "./index.html", "--accessibility").Exits(2).Has("node_modules", "is not a working axe-core")
}
