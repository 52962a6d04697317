package source_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

func projectOf(t *testing.T, files map[string]string) string {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	for name, text := range files {
		write(t, filepath.Join(dir, name), text)
	}
	return dir
}

// openServed opens a page that a server answers every address with, but for those of the tests' packages.
func openServed(t *testing.T, dir, page string) *testkit.Page {
	mux := http.NewServeMux()
	mux.Handle("/packages/", http.StripPrefix("/packages", http.FileServer(http.Dir(testkit.Path()))))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>"+page) })
	return testkit.Shared.Open(t, fields{"url": testkit.Serve(t, mux), "project_root": dir})
}

func TestGoTemplates(t *testing.T) {
	const list = `{{define "content"}}
<h1 x-mark="heading">{{.Title}}</h1><!-- leads: heading -->
<p>Newest first.</p>
<table>
  {{range .Rows}}<tr class="row {{if .Late}}late{{end}}">
    <td x-mark="name">{{.Name}}</td><!-- leads: name -->
    <td x-mark="total">{{.Total}}</td><!-- leads: total -->
  </tr>{{end}}
</table>
<div class="help">
  {{.Help}}<!-- ancestor: inserted -->
</div>
{{end}}`
	unmarked := expectation.ReplaceAllString(list, "<!--")
	dir := projectOf(t, map[string]string{
		"views/layout.html": "<html><body class=\"app\">\n{{template \"nav\" .}}\n<main>{{template \"content\" .}}</main></body></html>",
		"views/nav.html":    "{{define \"nav\"}}<nav>\n<a x-mark=\"link\" href=\"/u/{{.User}}\">{{.User}}</a><!-- leads: link -->\n</nav>{{end}}",
		"views/orders.html": list,
		// Another page with the same outline, and the output of a build.
		"views/index.html":   strings.ReplaceAll(unmarked, "Newest first.", "Oldest customers come first."),
		".cache/orders.html": unmarked,
	})
	var page strings.Builder
	views := template.Must(
		template.ParseFiles(dir+"/views/layout.html", dir+"/views/nav.html", dir+"/views/orders.html"),
	)
	rows := []fields{{"Name": "Alder", "Total": 12, "Late": true}}
	if err := views.Execute(
		&page,
		fields{
			"Title": "Orders",
			"User":  "ada",
			"Rows":  rows,
			"Help":  template.HTML(`<p x-mark="inserted">Ask us</p>`),
		},
	); err != nil {
		t.Fatal(err)
	}
	opened := openServed(t, dir, page.String())
	checkExpectations(t, opened, dir, 5)
	opened.Do("pick", fields{"target": "h1"}).
		Is("elements.0.source.confidence", "matched").
		Is("elements.0.source.via", "template")
}

func TestAServersCommentsSettleATie(t *testing.T) {
	const partial = `<p class="notice"><%= text %></p>`
	dir := projectOf(
		t,
		map[string]string{"app/views/a/_notice.html.erb": partial, "app/views/b/_notice.html.erb": partial},
	)
	const shown = `<p class="notice">Saved</p>`
	openServed(t, dir, shown).Do("pick", fields{"target": "p"}).Is("elements.0.source.confidence", "ambiguous")
	openServed(
		t,
		dir,
		"<body><!-- BEGIN app/views/b/_notice.html.erb -->"+shown+"<!-- END app/views/b/_notice.html.erb -->",
	).
		Do("pick", fields{"target": "p"}).
		Is("elements.0.source.confidence", "matched").
		Is("elements.0.source.file", "app/views/b/_notice.html.erb")
}

func TestAstro(t *testing.T) {
	dir := projectOf(t, map[string]string{
		"src/components/Hero.astro": "---\nconst { title } = Astro.props as Props<A>;\n---\n<h1 class=\"big\">{title}</h1>\n" +
			"<p class=\"lead\">Static</p><!-- leads: unstamped -->\n",
		"src/components/Island.jsx": `export default () => <p className="lead">Static</p>`,
		"src/pages/index.astro":     "<Layout>\n<Hero title=\"Welcome\" /><!-- leads: title -->\n</Layout>",
		"src/pages/about.astro":     "<Layout>\n\n<Hero title=\"Welcome\" />\n</Layout>",
	})
	// The toolbar takes the attributes away, as Astro's does.
	page := openServed(
		t,
		dir,
		`<h1 class="big" x-mark="title" data-astro-source-file="`+dir+`/src/components/Hero.astro" data-astro-source-loc="4:17">Welcome</h1>
		<p class="lead" x-mark="unstamped">Static</p><astro-dev-toolbar></astro-dev-toolbar>
		<script>for (const name of ["file", "loc"]) document.querySelector("h1").removeAttribute("data-astro-source-" + name)</script>`,
	)
	checkExpectations(t, page, dir, 2)
	page.Do("pick", fields{"target": "h1"}).Has("source: src/components/Hero.astro:4:1 in Hero (exact)")
}

func TestVue2(t *testing.T) {
	const app = `<main>
  <p x-mark="own" class="state">{{ 1 + 1 }}</p><!-- leads: own -->
  <lib-button x-mark="cancel">Cancel</lib-button><!-- leads: cancel -->
  <lib-button x-mark="save">Save</lib-button><!-- leads: save -->
</main>`
	dir := projectOf(t, map[string]string{"src/App.vue": "<template>\n" + app + "\n</template>"})
	checkExpectations(
		t,
		openServed(t, dir, `<div id="app"></div><script src="/packages/node_modules/vue2/dist/vue.js"></script><script>
		Vue.component("LibButton", { template: "<button class='lib'><slot/></button>" });
		new Vue({ render: (h) => h({ __file: "src/App.vue", template: `+"`"+app+"`"+` }) }).$mount("#app")</script>`),
		dir,
		3,
	)
}

func TestABuiltWidgetBesideAVueAppIsNotMatchedWithItsFiles(t *testing.T) {
	const app = "<template>\n<div :class='kind'><b>Hi</b></div>\n</template>"
	const vue = `<script src="/packages/testdata/frameworks/node_modules/vue/dist/vue.global%s.js"></script>`
	sourceMap := must(
		json.Marshal(
			fields{
				"version":        3,
				"sources":        []string{"/src/App.vue"},
				"sourcesContent": []string{app},
				"mappings":       "AAAA",
			},
		),
	)
	page := openServed(t, projectOf(t, map[string]string{"src/App.vue": app}), `<p id=app></p><p id=widget></p>`+
		fmt.Sprintf(vue, "")+`<script>Vue.createApp({template: "<i>App</i>"}).mount("#app")
		//# sourceMappingURL=data:application/json;base64,`+base64.StdEncoding.EncodeToString(sourceMap)+"\n</script>"+
		fmt.Sprintf(
			vue,
			".prod",
		)+`<script>Vue.createApp({template: "<div class=panel><b>Hi</b></div>"}).mount("#widget")</script>`)
	page.Do("pick", fields{"target": ".panel"}).OK().Lacks("App.vue")
}

// Before React 19, an element of a server component has a fiber that says nothing of its place.
func TestServerComponentsWithNoRecord(t *testing.T) {
	dir := projectOf(t, map[string]string{
		"app/page.tsx":           "export default () => (\n<CardTitle>Total</CardTitle> // leads: title\n)",
		"components/ui/card.tsx": `export const CardTitle = (props) => <h3 className={cn("font-bold leading-none", props.className)} {...props} />`,
	})
	const packages = "/packages/testdata/frameworks/react18/node_modules/"
	page := openServed(t, dir, `<div id="app"></div><script src="`+packages+`react/umd/react.development.js"></script>
		<script src="`+packages+`react-dom/umd/react-dom.development.js"></script><script>
		const title = { $$typeof: Symbol.for("react.element"), type: "h3", key: null, ref: null, _owner: null, _store: {},
			props: { className: "font-bold leading-none", "x-mark": "title", children: "Total" } };
		window.__next_f = []; ReactDOM.flushSync(() => ReactDOM.createRoot(app).render(title))</script>`)
	checkExpectations(t, page, dir, 1)
}

func TestMarkupThatIsNotYetHydrated(t *testing.T) {
	dir := projectOf(t, map[string]string{
		"app/pages/index.vue": "<template>\n<h1 x-mark=\"title\" class=\"text-xl\">Orders of {{ year }}</h1><!-- leads: title -->\n</template>",
		".nuxt/root.vue":      `<template><h1 class="text-xl">Orders of {{ year }}</h1></template>`,
	})
	checkExpectations(
		t,
		openServed(t, dir, `<div id="__nuxt"><h1 x-mark="title" class="text-xl">Orders of 2026</h1></div>
		<script>__nuxt.__vue_app__ = {}</script>`),
		dir,
		1,
	)
}

func TestTheInsideOfAWebComponentGivesItsHost(t *testing.T) {
	dir := projectOf(
		t,
		map[string]string{
			"index.html": "<!doctype html>\n<h1>Orders</h1>\n<sl-button>Save</sl-button><!-- ancestor: inside -->",
		},
	)
	page := testkit.Shared.Open(t, fields{"file_path": dir + "/index.html"})
	page.Eval(
		`document.querySelector("sl-button").attachShadow({ mode: "open" }).innerHTML = "<span><b x-mark=inside>Save</b></span>"`,
	)
	checkExpectations(t, page, dir, 1)
}

// A hot update may keep a script whose file has changed, at an address that is not the file's path.
func TestAnEditedFileIsStillFoundByItsName(t *testing.T) {
	const code = "// Makes the button of the page.\n" + script
	dir := projectOf(t, map[string]string{"app/pages/orders.js": "// A new line\n" + code})
	page := testkit.Shared.Open(
		t,
		fields{"url": site(t, code, mapOf("_nuxt/orders.js", code, lineByLine+";AACA")), "project_root": dir},
	)
	page.Do("pick", fields{"target": "body > button"}).Has("source: app/pages/orders.js:4:1 (matched)")
}

func TestNestedDeclarations(t *testing.T) {
	dir := projectOf(t, map[string]string{"index.html": `<!doctype html><style>
h1 {
  color: red;
  @media (min-width: 1px) { color: blue; }
  &:not(.a) { margin: 1px }
  padding: 2px;
}
</style><h1>Orders</h1>`})
	page := testkit.Shared.Open(t, fields{"file_path": dir + "/index.html"})
	page.Do("pick", fields{"target": "h1"}).
		Has("h1 { color: blue } index.html:4", "h1:not(.a) { margin: 1px } index.html:5", "h1 { padding: 2px } index.html:6")
}
