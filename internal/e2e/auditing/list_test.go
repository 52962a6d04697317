package auditing

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestOnlyNewIssuesFail(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	// More issues than a report lists.
	var old strings.Builder
	for n := range 60 {
		fmt.Fprintf(&old, `<span style="color:rgb(200 200 %d)">Pale</span> `, 150+n)
	}
	write(t, cli.Dir, "index.html", head+old.String())
	audit := func(more ...string) testkit.Reply {
		return cli.Run(append([]string{"audit", "./index.html", "--accepted", "accepted.json"}, more...)...)
	}
	audit().Exits(2).Has("--update")
	audit("--update").Exits(0)
	audit().Exits(0).Has("0 failing", "60 accepted")
	write(t, cli.Dir, "index.html", head+"<p>Total: undefined</p>\n"+old.String())
	audit().Exits(1).Has("1 failing", `"undefined"`).Lacks("contrast")
	write(t, cli.Dir, "accepted.json", "[1]")
	audit().Exits(2).Has("accepted.json")
}

func TestEveryPageOfASitemap(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	serve := func() string {
		return testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/sitemap.xml" {
				fmt.Fprintf(
					w,
					"<urlset><url><loc>http://%s/good</loc></url><url><loc>http://%[1]s/bad</loc></url></urlset>",
					r.Host,
				)
			} else {
				fmt.Fprint(w, head, map[string]string{"/good": "<p>Fine", "/bad": "<p>$NaN"}[r.URL.Path])
			}
		}))
	}
	site := serve()
	cli.Run("audit", site+"/sitemap.xml", "--kinds", "ugly").Exits(2).Has("is not a kind")
	cli.Run("audit", site+"/sitemap.xml", "-o", "pictures").
		Exits(1).
		Has("/bad audit fail", "2 pages: 1 pass, 0 warn, 1 fail")
	if pictures, _ := filepath.Glob(
		filepath.Join(cli.Dir, "pictures", "*"),
	); len(pictures) != 1 ||
		!strings.HasSuffix(pictures[0], "bad.jpg") {
		t.Errorf("only the page with an issue gets a picture, and there are %q", pictures)
	}
	cli.Run("audit", site+"/sitemap.xml", "--accepted", "accepted.json", "--update").Exits(0)
	// The file holds on another port, and for a session's page.
	cli.Run("open", serve()+"/bad").Exits(0)
	cli.Run("audit", "--accepted", "accepted.json").Exits(0).Has("1 accepted")
}

func TestEveryStoryOfAStorybook(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	write(
		t,
		cli.Dir,
		"book/index.json",
		`{"v":5,"entries":{"price--docs":{"type":"docs"},"price--plain":{"type":"story"},"price--empty":{"type":"story"}}}`,
	)
	write(t, cli.Dir, "book/iframe.html", head+`<div id=storybook-root></div><script>
		const root = document.querySelector("div"), currentRender = {phase: "playing"};
		window.__STORYBOOK_PREVIEW__ = {currentRender};
		root.textContent = "Price";
		setTimeout(() => {
			root.textContent = {"price--plain": "$3", "price--empty": "$NaN"}[new URLSearchParams(location.search).get("id")];
			currentRender.phase = "finished";
		}, 1500)</script>`)
	cli.Run("audit", "book/index.json").Exits(1).Has("id=price--empty&viewMode=story audit fail", "2 pages: 1 pass")
	site := testkit.Serve(t, http.FileServer(http.Dir(cli.Dir)))
	cli.Run("screenshot", site+"/book/index.json", "-o", "stories").Exits(0).Has("2 pictured")
	if _, err := os.Stat(filepath.Join(cli.Dir, "stories", "price-plain.jpg")); err != nil {
		t.Error(err)
	}
	write(t, cli.Dir, "index.json", `{"name":"something else"}`)
	cli.Run("audit", "--list", "index.json").Exits(2).Has("is not the index of a Storybook")
}
