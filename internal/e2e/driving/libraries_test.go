package driving

import (
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

// openLibrary bundles one app of testdata/libraries with the real packages from npm.
func openLibrary(t *testing.T, entry string) *testkit.Page {
	t.Helper()
	dir := t.TempDir()
	bundle := exec.Command(
		testkit.Path("node_modules", ".bin", "esbuild"),
		testkit.Path("testdata", "libraries", entry),
		"--bundle",
		"--minify",
		"--loader:.ttf=dataurl",
		"--jsx=automatic",
		`--define:process.env.NODE_ENV="production"`,
		"--outfile="+dir+"/app.js",
	)
	if output, err := bundle.CombinedOutput(); err != nil {
		t.Fatalf("%v (has `npm ci` run?)\n%s", err, output)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(dir)))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(
			w,
			`<!doctype html><meta charset=utf-8><link rel=stylesheet href=app.css><div id=app></div><script src=app.js></script>`,
		)
	})
	p := testkit.Shared.Open(t, fields{"url": testkit.Serve(t, mux), "source": false})
	p.Do("wait", fields{"target": "#app > *"})
	return p
}

func TestMUI(t *testing.T) {
	p := openLibrary(t, "mui.jsx")
	p.Act("click", p.Ref("React handler")).Has("Saved: div")
	p.Steps(step("click", p.Ref("Plan trip")), step("wait", `textbox "Name"`)).OK().Has("a modal is open")
	p.Steps(
		step("type", p.Ref(`textbox "Name"`), "text", "Ada"),
		step("type", p.Ref(`textbox "Code"`), "text", "42"),
		step(
			"select",
			p.Ref(`combobox "Plan`),
			"value",
			"Team",
		),
		step("select", p.Ref(`combobox "City"`), "value", "Osaka"),
		step("check", p.Ref(`checkbox "Rush"`)),
		step("click", p.Ref(`group "Day"`)),
	).OK()
	p.Steps(step("type", p.Ref(`spinbutton "Month"`), "text", "03"), step("type", p.Ref(`spinbutton "Day"`), "text", "04"), step("type", p.Ref(`spinbutton "Year"`), "text", "2026")).
		OK()
	p.Steps(step("type", p.Ref(`textbox "Code"`), "text", "abc")).Fails("not_actionable")
	p.Steps(step("click", p.Ref(`button "Save"`)), step("expect", "", "text", "Saved: Ada/Team/Osaka/2026-03-04/true/42")).
		OK()
}

func TestEditorsAndMasks(t *testing.T) {
	p := openLibrary(t, "editors.js")
	const text = "你好 (😀) done"
	for _, name := range []string{"Quill", "Code", "Prose"} {
		p.Act("type", p.Ref(`textbox "`+name+`"`), "text", text).Lacks("not exactly")
	}
	p.Act("type", p.Ref(`textbox "Phone"`), "text", "5551234567").Has(`it now holds "(555) 123-4567"`)
	p.Holds("held()", fmt.Sprintf(`["%[1]s","%[1]s","%[1]s","5551234567"]`, text))
}

func TestAGGrid(t *testing.T) {
	p := openLibrary(t, "grid.js")
	p.Do("wait", fields{"text": "Item 3"})
	p.Steps(step("click", p.Ref(`columnheader "Price"`)), step("expect", "", "text", "Item 299")).
		OK().
		Has("sort=ascending")
	p.Steps(step("scroll", p.Ref(`gridcell "Item 299"`), "direction", "down", "amount", 4200), step("expect", "", "text", "Item 195")).
		OK().
		Has("4200 px")
	p.Act("click", p.Ref(`gridcell "Item 195"`), "count", 2)
	p.Act("type", p.Ref("textbox"), "text", "Edited", "submit", true).Has(`gridcell "Edited"`)
	p.Holds("rows[195].item", `"Edited"`)
}

func TestShoelace(t *testing.T) {
	p := openLibrary(t, "shoelace.js")
	p.Steps(step("type", p.Ref(`textbox "Name"`), "text", "Ada"), step("select", p.Ref(`combobox "Plan"`), "value", "Team"), step("check", p.Ref(`checkbox "Agree"`)),
		step(
			"check",
			p.Ref(`switch "News"`),
		), step("click", p.Ref(`button "Send"`)), step("expect", "", "text", "Ada/team/on/on")).
		OK().
		Has(`dialog "Sent"`, "a modal is open")
}

func TestJQueryUI(t *testing.T) {
	p := open(t, "jquery-ui.html")
	p.Act("drag", "e1", "to", point(28+300, 90))
	if value, _ := strconv.Atoi(p.Eval(`$("#slider").slider("value")`)); value < 72 || value > 78 {
		t.Fatalf("the slider stands at %d", value)
	}
	p.Act("drag", p.Ref(`clickable "One"`), "to", p.Ref(`clickable "Three"`))
	p.Holds(`$("#sortable li").get().map((li) => li.textContent.trim())`, `["Two","Three","One"]`)
	p.Steps(step("click", p.Ref(`textbox "Date"`)), step("wait", "", "text", "March 2026")).OK()
	p.Act("click", p.Ref(`link "17"`)).Has(`= "03/17/2026"`)
	p.Act("select", p.Ref("combobox"), "value", "Fast")
	p.Holds("speed.value", `"Fast"`)
}

func TestCodeEditorsAndTerminals(t *testing.T) {
	p := openLibrary(t, "code.js")
	p.Do("wait", fields{"target": "#ace", "text": "second line"})
	tree := p.Do("snapshot", nil)
	if strings.Count(tree.Text, `[code] = "first line\n  second line"`) != 5 || strings.Count(tree.Text, "[ref=") != 6 {
		t.Fatal(tree.Text)
	}
	for _, code := range []string{"if (a) {\n    b([1, \"x\"]);\n\n\tc();\n}", strings.Repeat("line(\n", 60) + "end", ""} {
		for _, id := range []string{"context", "textarea", "six", "five", "ace"} {
			p.Act("type", "#"+id, "text", code).Lacks("not exactly")
			p.Act("type", "#"+id, "text", " // more", "append", true).Lacks("not exactly")
			p.Holds("held()."+id, strconv.Quote(code+" // more"))
		}
	}
	p.Act("type", "#terminal", "text", "ls -l", "submit", true).Has(`[terminal] = "ls -l\nran"`)
	p.Holds("sent", `"ls -l\r"`)
}
