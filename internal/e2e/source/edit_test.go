package source_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
	"sightline/internal/page/source"
	"sightline/pick"
)

// A comment such as "leads: title" is on the line that the pick of the element with that mark must lead with.
// "ancestor" also wants that confidence. Any other word is a class or a property, whose rule must name the line.
var expectation = regexp.MustCompile(`(?:/\*|//|<!--|\{#|<%#) (\S+): ([\w-]+)`)

func checkExpectations(t *testing.T, page *testkit.Page, dir string, wanted int) {
	t.Helper()
	checked := 0
	for name, text := range filesOf(dir) {
		for _, m := range expectation.FindAllStringSubmatchIndex(text, -1) {
			kind, mark := text[m[2]:m[3]], text[m[4]:m[5]]
			if kind == "styles" || kind == "calls" || kind == "handles" || kind == "logs" {
				continue // of the layer beneath
			}
			checked++
			want := fmt.Sprintf("%s:%d", name, 1+strings.Count(text[:m[0]], "\n"))
			e := picked(t, page, fmt.Sprintf("[x-mark=%s], td.mark-%[1]s", mark), false)
			if got := placeFor(kind, e); got != want {
				t.Errorf("%s: %s is at %s, got %s in %+v %+v", kind, mark, want, got, *e.Source, e.Rules)
			}
		}
	}
	if checked != wanted {
		t.Errorf("checked %d expectations, want %d", checked, wanted)
	}
}

func placeFor(kind string, e pick.Element) string {
	if kind == "leads" || kind == "ancestor" {
		if (e.Source.Confidence == source.Ancestor) != (kind == "ancestor") || e.Source.Confidence == source.Ambiguous {
			return e.Source.Confidence
		}
		return fmt.Sprintf("%s:%d", e.Source.Lead().File, e.Source.Lead().Line)
	}
	for _, rule := range e.Rules {
		if strings.HasPrefix(strings.ReplaceAll(rule.Selector, `\`, ""), "."+kind) ||
			rule.Properties[kind] != "" && rule.Selector != "*" {
			return fmt.Sprintf("%s:%d", rule.File, rule.Line)
		}
	}
	return "no rule"
}

func TestSharedReactComponents(t *testing.T) {
	dir := assemble(t, "jsx", "react19", "kit-react")
	page := testkit.Shared.Open(t, fields{"url": serve(t, dir, vite)})
	waitFor(t, page, `!!document.querySelector("[x-mark=title]")`)
	checkExpectations(t, page, dir, 15)

	title := page.Do("pick", fields{"target": "[x-mark=title]"}).
		Is("elements.0.source.file", "src/components/ui/card.jsx")
	title.Has(
		"edit at: src/main.jsx:24:5",
		"computed: ",
		"font-weight: 600",
		`attributes: class="font-semibold text-sm"`,
		"nearby text: ",
	)
	page.Do("pick", fields{"target": "[x-mark=plain]"}).Is("elements.0.source.edit_at", nil)
	page.Do("pick", fields{"target": "[x-mark=chip]"}).Has("-MuiChip-root").Lacks("redacted")
	note := testkit.Shared.Do(t, "POST", "/v1/annotations", fields{"session": page.ID, "target": "[x-mark=title]"}).OK()
	if !strings.HasPrefix(note.Text, "src/main.jsx:24:5") {
		t.Errorf("the note does not lead with the line to edit:\n%s", note.Text)
	}
}

func TestSharedVueComponents(t *testing.T) {
	for name, a := range map[string]app{
		"modules": {server: vite},
		// As under webpack, Vue's runtime is not a file of its own here.
		"bundled": {build: "NODE_ENV=development vite build --mode development --minify false", server: "vite preview --host 127.0.0.1 --strictPort"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := assemble(t, "vue", "kit-vue")
			a.compile(t, dir)
			page := testkit.Shared.Open(t, fields{"url": serve(t, dir, a.server)})
			waitFor(t, page, `!!document.querySelector("td.mark-name")`)
			checkExpectations(t, page, dir, 8)
		})
	}
}
