package source_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"sightline/internal/e2e/testkit"
)

const (
	vite    = "vite --host 127.0.0.1 --strictPort"
	webpack = "webpack serve --host 127.0.0.1"
)

type app struct {
	name, framework string
	layers          []string
	// Without a server, the app is opened as a file. One that is built first is built again for its update.
	build, server string
	// matched is set when many of its elements can only be found by matching.
	matched bool
	// lacks names the kinds of comment that the framework gives no answer to.
	lacks, lacksAfterUpdate []string
}

var apps = []app{
	{name: "react19", framework: "react", layers: []string{"jsx", "react19"}, server: vite},
	{name: "react18", framework: "react", layers: []string{"jsx", "react18"}, server: vite},
	{
		name:      "webpack",
		framework: "react",
		layers:    []string{"jsx", "webpack"},
		server:    "DEVTOOL=eval-source-map " + webpack,
	},
	{
		name:      "webpack-line-maps",
		framework: "react",
		layers:    []string{"jsx", "webpack"},
		server:    "DEVTOOL=cheap-module-source-map " + webpack,
	},
	{
		name:      "webpack-no-maps",
		framework: "react",
		layers:    []string{"jsx", "webpack"},
		server:    webpack,
		lacks:     []string{"handles", "logs"},
	},
	{name: "next", framework: "react", layers: []string{"jsx", "next"}, server: "next dev --hostname 127.0.0.1"},
	{name: "preact", framework: "preact", layers: []string{"jsx", "preact"}, server: vite},
	{name: "vue", framework: "vue", layers: []string{"vue"}, server: vite},
	{name: "inspector", framework: "vue", layers: []string{"vue", "inspector"}, server: vite},
	{name: "svelte5", framework: "svelte", layers: []string{"svelte5"}, server: vite},
	{name: "svelte4", framework: "svelte", layers: []string{"svelte4"}, server: vite},
	{name: "solid", framework: "solid", layers: []string{"solid"}, server: vite, lacksAfterUpdate: []string{"calls"}},
	{name: "angular", framework: "angular", layers: []string{"angular"}, server: "ng serve --host 127.0.0.1"},
	{name: "plain", layers: []string{"plain"}, server: vite, matched: true},
	{name: "static", layers: []string{"static"}},
	{
		name: "production", framework: "react", layers: []string{"jsx", "react18"}, build: "vite build --sourcemap",
		server: "vite preview --host 127.0.0.1 --strictPort", matched: true, lacks: []string{"calls"},
	},
}

func (a app) compile(t testing.TB, dir string) {
	if a.build == "" {
		return
	} else if output, err := tool(dir, a.build).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

// waitFor waits for an expression to be true, through any reloads.
func waitFor(t testing.TB, page *testkit.Page, expression string) {
	t.Helper()
	testkit.Eventually(
		t,
		expression,
		func() bool { return page.Try("evaluate", fields{"expression": expression}).Text == "true" },
	)
}

// A page that a server rendered is ready when React has taken it over.
const rendered = `(toggle => !!toggle && (!window.next || Object.keys(toggle).length > 0))(document.querySelector("[x-mark=toggle]"))`

func TestFrameworks(t *testing.T) {
	for _, a := range apps {
		t.Run(a.name, func(t *testing.T) {
			dir := assemble(t, a.layers...)
			a.compile(t, dir)
			options := fields{"file_path": filepath.Join(dir, "index.html")}
			if a.server != "" {
				address := serve(t, dir, a.server)
				if a.framework == "angular" {
					awaitBundle(t, address, "/main.js")
				}
				options = fields{"url": address}
			}
			page := testkit.Shared.Open(t, options)
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf(
						"the console:\n%s\nthe requests:\n%s",
						page.Try("console", nil).Text,
						page.Try("network", nil).Text,
					)
				}
			})
			waitFor(t, page, rendered)
			marks := truthOf(dir)
			marks.checkElements(t, page, "at first", a.matched)
			marks.checkComments(t, page, "at first", a.lacks)
			card := picked(t, page, "[x-mark=card]", true).Source
			if card.Framework != a.framework || a.framework != "" && card.Component != "Card" {
				t.Errorf("the card is in the component %q of %q", card.Component, card.Framework)
			}

			page.Act("click", "[x-mark=toggle]")
			waitFor(t, page, `!!document.querySelector("[x-mark=open]")`)
			marks.checkElements(t, page, "in the other branch", a.matched)
			if logged := marks["logs: error"]; !slices.Contains(a.lacks, "logs") {
				page.Do("console", fields{"filter": "the order failed"}).
					Is("entries.0.file", logged.File).
					Is("entries.0.line", logged.Line)
			}

			a.update(t, dir, page)
			marks = truthOf(dir)
			marks.checkElements(t, page, "after an update", a.matched)
			marks.checkComments(t, page, "after an update", append(a.lacksAfterUpdate, a.lacks...))
		})
	}
}

var growth = regexp.MustCompile(`\{/\* grows \*/\}|<!-- grows -->`)

// update adds two lines to each component, one file at a time, as a person would.
// The old lines then hold other tags of the same name, which a stale answer would pass for.
func (a app) update(t *testing.T, dir string, page *testkit.Page) {
	grown, files := 0, filesOf(dir)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := files[name]
		if !growth.MatchString(text) {
			continue
		}
		grown++
		write(
			t,
			filepath.Join(dir, name),
			growth.ReplaceAllString(text, fmt.Sprintf("<p x-mark=\"added-%d\">Added %[1]d</p>\n\n", grown)),
		)
		if a.build != "" || a.server == "" {
			a.compile(t, dir)
			page.Do("navigate", fields{"history": "reload"})
		}
		waitFor(t, page, fmt.Sprintf(`!!document.querySelector("[x-mark=added-%d]") && %s`, grown, rendered))
	}
}
