package auditing

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
)

const appWithPanes = `<body style="margin:0;height:100vh;display:grid;grid-template:1fr 40px/200px 1fr;overflow:hidden">
<nav id=menu style="overflow:auto">Menu<div style="height:900px"></div><p id=leak>undefined</nav>
<main id=main style="overflow:auto;background:#fafafa">
	<h1 style="position:sticky;top:0;margin:0;background:#123;color:#fff">Reports</h1>
	<div style="height:660px"></div><p>This lies over the footer if the pane is unrolled
	<div style="height:900px"></div>
	<p id=faint style="color:#ddd">Faint words
	<p id=cut style="width:60px;overflow:hidden;white-space:nowrap">Words that are cut off
	<p style="color:#fff;background:linear-gradient(#123,#234)">Sound on a gradient
	<div style="height:900px"></div>
	<p id=washed style="color:#fff;background:linear-gradient(#ddd,#eee)">Lost on a gradient</p>
	<div style="height:100px;overflow:auto"><div style="height:500px"></div>
		<p id=nested style="width:50px;border:1px solid;white-space:nowrap">Spilling in a pane of a pane</div>
	<div style="position:relative"><button>Pay</button><div id=layer style="position:absolute;inset:0"></div></div>
</main>
<footer style="grid-column:1/3;background:#eee">A footer whose words are long enough to reach under the main pane</footer>`

func TestDefectsFarDownAPaneAreFound(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(t, fields{"html": head + appWithPanes})
	reply := p.Do("audit", nil).Lacks("incomplete")
	wantExactly(t, reply,
		"contrast #faint", "contrast #washed", "clipped #cut", "overflow #nested", "overlap #layer", "error_text #leak")
	p.Holds("[main.scrollTop, menu.scrollTop]", "[0,0]")

	for _, issue := range issuesOf(t, reply) {
		if issue.Selector != "#cut" {
			continue
		}
		if issue.BBoxPrecise || issue.BBox.X != 200 || issue.BBox.Height != 680 {
			t.Errorf("an issue that its pane hides should have the pane's box, and has %+v", issue.BBox)
		}
		p.Do("read", fields{"target": issue.Ref}).Has("Words that are cut off")
	}

	// What lies above is found as well, and a sweep looks into panes too.
	p.Eval("main.scrollTop = 1e6")
	wantExactly(t, p.Do("audit", fields{"kinds": []string{"clipped"}, "widths": "900..940"}), "clipped #cut 900..940")
}

func TestAPaneInAFrameIsAudited(t *testing.T) {
	t.Parallel()
	const inner = `<div style='height:900px'></div><p id=washed style='color:#fff;background:linear-gradient(#ddd,#eee)'>Lost`
	p := testkit.Shared.Open(t, fields{"html": head + `<div style="height:300px;overflow:auto">
		<p style="height:900px">Mail</p><iframe srcdoc="` + inner + `"></iframe></div>`})
	reply := p.Do("audit", nil)
	wantExactly(t, reply, "contrast #washed")
	p.Holds(`[document.querySelector("div").scrollTop, frames[0].scrollY]`, "[0,0]")
	p.Do("read", fields{"target": reply.String("issues.0.ref")}).Has("Lost")
}

func TestUnusualFramesAndIconsAreNoDefects(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, "node_modules/axe-core/axe.min.js", axeSource(t))
	write(t, dir, "index.html", head+`<style>.icon::before { content: "\f0d7"; font-family: Lost }</style>
		<main><h1>Letters</h1><button>Sort <svg class=icon width=12 height=12><path d="M1 3h10L6 9z"/></svg></button>
		<iframe title=Letter sandbox srcdoc="<p>Dear reader <img id=bare>"></iframe>
		<iframe title=Result></iframe><button>Send</button></main><script>frames[1].document.open()</script>`)
	p := testkit.Shared.Open(t, fields{"file_path": dir + "/index.html", "project_root": dir})
	wantExactly(t, p.Do("audit", fields{"accessibility": true}).Lacks("incomplete"), "accessibility #bare")
}

func TestWhatCutsAControlAwayIsJudgedByBehaviour(t *testing.T) {
	t.Parallel()
	box := func(attributes, beside string) string {
		return `<section style="position:relative;width:300px"><div ` + attributes + ` style="width:240px;overflow:hidden">
			<div style="display:flex;width:600px"><span style="flex:0 0 300px">In stock</span><button>Reorder</button></div>
			</div>` + beside + `</section>`
	}
	p := testkit.Shared.Open(t, fields{"html": head +
		box(`id=named class="scroll-area collapsible"`, "") +
		box("", `<button style="position:absolute;top:0;left:240px;width:24px;height:20px"></button>`) +
		box("", `<div style="position:absolute;bottom:0;left:0;width:90px;height:4px;background:#888"></div>`)})
	wantExactly(t, p.Do("audit", nil), "clipped #named")
}

func TestAPageThatLeadsElsewhereIsNoPass(t *testing.T) {
	t.Parallel()
	var leaked atomic.Bool
	other := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		leaked.Store(leaked.Load() || r.Header.Get("X-Key") != "")
		fmt.Fprint(w, head, "<p>Partner")
	}))
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-Key") == "":
			http.Error(w, "no key", http.StatusForbidden)
		case r.URL.Path == "/sitemap.xml":
			pages := "SELF/account SELF/settings SELF/docs " + other + "/"
			fmt.Fprint(w, strings.NewReplacer("SELF", "http://"+r.Host, " ", "\n").Replace(pages))
		case r.URL.Path == "/account":
			http.Redirect(w, r, "/login", http.StatusFound)
		case r.URL.Path == "/settings":
			fmt.Fprint(w, `<script>location.replace("/login")</script>`)
		case r.URL.Path == "/docs":
			http.Redirect(w, r, "/docs/", http.StatusFound)
		default:
			fmt.Fprint(w, head, "<p>Welcome")
		}
	}))

	cli := testkit.NewCLI(t)
	write(t, cli.Dir, "accepted.json", `{"/account": ["typo: kept"]} // why`)
	cli.Run("audit", site+"/sitemap.xml?page=1", "--headers", "X-Key: 1", "--accepted", "accepted.json", "--update").
		Exits(1).
		Has("4 pages: 2 pass, 0 warn, 2 fail", "accepted issues: 1").
		Has("/account was not audited, since it leads to "+site+"/login", "/settings was not audited")
	if leaked.Load() {
		t.Error("the header went to another origin that the sitemap lists")
	}
}

func TestTheSitemapOfABuildAuditsThatBuild(t *testing.T) {
	t.Parallel()
	deployed := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, head, "<p>Fine")
	}))
	cli := testkit.NewCLI(t)
	write(t, cli.Dir, "dist/sitemap.xml", "<urlset><url><loc>"+deployed+"/shop/prices</loc></url></urlset>")
	write(t, cli.Dir, "dist/prices.html", head+`<p></p><script src=/shop/app.js></script>`)
	write(t, cli.Dir, "dist/app.js", `document.querySelector("p").append("$NaN")`)
	cli.Run("audit", "dist/sitemap.xml", "--allow-hosts", "localhost:1").Exits(1).Has(`"NaN" is on show`)
	cli.Run("audit", "dist/sitemap.xml", "--base-url", deployed).Exits(0).Has("1 pass")
}

func TestASitesRootMayLeadToItsFrontPageButNotToASignIn(t *testing.T) {
	cli := testkit.NewCLI(t)
	leadingTo := func(body string) string {
		return testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				http.Redirect(w, r, "/start", http.StatusFound)
				return
			}
			fmt.Fprint(w, head, body)
		}))
	}
	open := leadingTo("<p>Welcome")
	locked := leadingTo("<label>Password <input type=password></label>")

	write(t, cli.Dir, "pages.txt", open+"/\n"+locked+"/\n")
	cli.Run("audit", "--list", "pages.txt").Exits(1).Has(locked + "/ was not audited").Lacks(open + "/ was not audited")
}
