package source_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
)

const script = `document.body.append(
document.createElement("button"));
`

// Each line of the script maps to the start of the same line.
const lineByLine = "AAAA;AACA"

func mapOf(name string, content any, mappings string) string {
	return string(
		must(
			json.Marshal(
				fields{"version": 3, "sources": []string{name}, "sourcesContent": []any{content}, "mappings": mappings},
			),
		),
	)
}

// site serves a page that runs a bundle with a map.
func site(t *testing.T, bundle, sourceMap string) string {
	return testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, map[string]string{
			"/":              `<!doctype html><body><script src="/bundle.js"></script>`,
			"/bundle.js":     bundle + "\n//# sourceMappingURL=bundle.js.map",
			"/bundle.js.map": sourceMap,
		}[r.URL.Path])
	}))
}

// projectBesideSecret makes a root that holds src/app.js. The same script lies outside it, and behind a link in it.
func projectBesideSecret(t *testing.T) (root, outside string) {
	parent := must(filepath.EvalSymlinks(t.TempDir()))
	root, outside = filepath.Join(parent, "project"), filepath.Join(parent, "secret.js")
	write(t, filepath.Join(root, "src", "app.js"), script)
	write(t, filepath.Join(root, "src", "other.js"), "// Another file.\ndocument.createElement(\"table\");\n")
	write(t, outside, script)
	if err := os.Symlink(outside, filepath.Join(root, "src", "link.js")); err != nil {
		t.Fatal(err)
	}
	return root, outside
}

func TestMaps(t *testing.T) {
	root, outside := projectBesideSecret(t)
	honest := mapOf("src/app.js", script, lineByLine)
	page := testkit.Shared.Open(t, fields{"url": site(t, script, honest), "project_root": root})
	if got := picked(
		t,
		page,
		"body > button",
		true,
	).Source; got.String() != "src/app.js:2:1" ||
		got.Confidence != "exact" {
		t.Fatalf("an honest map gives %+v", got)
	}
	for name, c := range map[string]struct{ sourceMap, reason string }{
		"not JSON":            {"<html>", "no-line"},
		"cut short":           {honest[:len(honest)/2], "no-line"},
		"bad digits":          {mapOf("src/app.js", script, "!!;??"), ""},
		"huge":                {mapOf("src/app.js", script, lineByLine+strings.Repeat(";", 25<<20)), "no-line"},
		"line beyond the end": {mapOf("src/app.js", script, "AAAA;AAggggBA"), "no-line"},
		"wrong line":          {mapOf("src/app.js", script, "AAAA;AAAA"), "no-line"},
		"wrong file":          {mapOf("src/other.js", nil, lineByLine), "no-line"},
		"wrong content":       {mapOf("src/other.js", "\n"+`document.createElement("button")`, lineByLine), "no-line"},
		"absolute path":       {mapOf(outside, nil, lineByLine), "outside-project"},
		"file address":        {mapOf("file://"+filepath.ToSlash(outside), nil, lineByLine), "outside-project"},
		"dots":                {mapOf("webpack:///../secret.js", nil, lineByLine), "outside-project"},
		"link":                {mapOf("src/link.js", nil, lineByLine), "outside-project"},
	} {
		t.Run(name, func(t *testing.T) {
			page := testkit.Shared.Open(t, fields{"url": site(t, script, c.sourceMap), "project_root": root})
			got := picked(t, page, "body > button", false).Source
			if got.Line != 0 || got.Reason == "" || c.reason != "" && got.Reason != c.reason ||
				strings.Contains(got.File, "secret") {
				t.Errorf("got %+v, want no line and the reason %q", got, c.reason)
			}
		})
	}
}

func TestLyingPage(t *testing.T) {
	root, outside := projectBesideSecret(t)
	const button = `const b = document.body.appendChild(document.createElement("button")); `
	const broken = `() => { throw new Error("no") }`
	for name, lie := range map[string]string{
		"attribute outside": fmt.Sprintf(`b.setAttribute("data-insp-path", %q)`, outside+":2:1:button"),
		"another tag":       `b.setAttribute("data-insp-path", "src/other.js:2:1:button")`,
		"wild numbers":      `b.__svelte_meta = { loc: { file: "src/app.js", line: -5, column: 1e99 } }`,
		"far line":          `b.__svelte_meta = { loc: { file: "src/app.js", line: 4e15, column: -9 } }`,
		"fiber loop":        `const f = (b.__reactFiber$x = {}); f.return = f._debugOwner = f.child = f.sibling = f.alternate = f; f.stateNode = { current: f }`,
		"sibling loop":      `const s = {}; s.sibling = s; b.__reactFiber$x = { _debugOwner: null, return: { stateNode: { current: { child: s } } } }`,
		"vnode loop":        `const v = (b.__vnode = {}); v.component = { subTree: v }`,
		"owner loop":        `const v = { type: "button", __e: b, props: {} }; v.__ = v; document.body.__k = { __k: [v] }`,
		"throwing getter":   `Object.defineProperty(b, "__reactFiber$x", { enumerable: true, get: ` + broken + ` })`,
		"overridden methods": `Element.prototype.getAttribute = Element.prototype.closest = Element.prototype.getBoundingClientRect = ` +
			`Document.prototype.querySelectorAll = Object.keys = JSON.stringify = Array.isArray = Error.prepareStackTrace = ` + broken,
	} {
		t.Run(name, func(t *testing.T) {
			page := testkit.Shared.Open(t, fields{"url": site(t, button+lie, ""), "project_root": root})
			if got := picked(
				t,
				page,
				"body > button",
				false,
			).Source; got.Line != 0 || got.Reason == "" ||
				strings.Contains(got.File, "secret") {
				t.Errorf("got %+v, want a reason", got)
			}
			page.Holds("1 + 1", "2")
		})
	}
}

func TestAMapThatDidNotComeIsAskedForAgain(t *testing.T) {
	root, _ := projectBesideSecret(t)
	var up atomic.Bool
	address := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			fmt.Fprint(w, `<!doctype html><body><script src="/bundle.js"></script>`)
		case r.URL.Path == "/bundle.js":
			fmt.Fprint(w, script+"\n//# sourceMappingURL=late.map")
		case up.Load():
			fmt.Fprint(w, mapOf("src/app.js", script, lineByLine))
		default:
			panic(http.ErrAbortHandler)
		}
	}))
	page := testkit.Shared.Open(t, fields{"url": address, "project_root": root})
	if got := picked(t, page, "body > button", false).Source; got.Confidence == "exact" {
		t.Fatalf("without its map, the button is %+v", got)
	}
	up.Store(true)
	if got := picked(
		t,
		page,
		"body > button",
		true,
	).Source; got.String() != "src/app.js:2:1" ||
		got.Confidence != "exact" {
		t.Fatalf("with its map, the button is %+v", got)
	}
}
