// These tests audit real pages in a real browser.
package auditing

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"sightline/internal/e2e/testkit"
	"sightline/internal/page/audit"
)

type fields = testkit.Fields

func TestMain(m *testing.M) { testkit.Main(m) }

func open(t testing.TB, page string) *testkit.Page {
	return testkit.Shared.Open(t, fields{"url": testkit.Site(t) + "/" + page})
}

func issuesOf(t testing.TB, reply testkit.Reply) []audit.Issue {
	var report audit.Report
	if err := json.Unmarshal(reply.OK().Body, &report); err != nil {
		t.Fatal(err)
	}
	return report.Issues
}

func wantExactly(t *testing.T, reply testkit.Reply, want ...string) {
	t.Helper()
	var got []string
	for _, issue := range issuesOf(t, reply) {
		got = append(got, issue.Kind+" "+issue.Selector)
		if issue.Widths != nil {
			got[len(got)-1] += fmt.Sprint(" ", issue.Widths.From, "..", issue.Widths.To)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Fatalf(
			"got %q\nwant %q\n%s",
			slices.Sorted(slices.Values(got)),
			slices.Sorted(slices.Values(want)),
			reply.Text,
		)
	}
}

func TestWhatIsNotADefect(t *testing.T) {
	t.Parallel()
	wantExactly(t, open(t, "audit-sound.html").Do("audit", nil).Is("loop.state", "passed"))
}

func TestWhatIsADefect(t *testing.T) {
	t.Parallel()
	p := open(t, "audit-broken.html")
	reply := p.Do("audit", fields{"expect": []string{"#pale", `button "Pay"`}}).
		Is("verdict", "fail").
		Is("capabilities", "[dom cv ocr]")
	wantExactly(
		t,
		reply,
		"contrast #pale",
		"contrast #washed",
		"contrast #faded",
		"contrast #drowned",
		"contrast #veiled",
		"contrast #oklch",
		"contrast #shadowed",
		"clipped #cut",
		"overflow #pill",
		"overflow #wide",
		"overlap #under",
		"overlap #field",
		"overlap #rammed",
		"broken_image #lost",
		"broken_image #garbled",
		"typo #typo",
		"typo #drawn",
		"error_text #undefined",
		"error_text #nan",
		"error_text #object",
		"error_text #braces",
		"error_text ",
		"other ",
		"missing_element ",
	)
	testkit.Shared.Do(t, "GET", reply.String("image_url"), nil).OK()
	wantExactly(
		t,
		//nolint:misspell // the page's own typo
		p.Do("audit", fields{"kinds": []string{"typo", "clipped"}, "ignore": []string{"recieve", "canvas"}}),
		"clipped #cut",
	) //nolint:misspell // the fixture's typo
	p.Try("audit", fields{"kinds": []string{"ugly"}}).Fails("invalid")
}

func TestBlankPagesAndOverlays(t *testing.T) {
	t.Parallel()
	wantExactly(t, testkit.Shared.Do(t, "POST", "/v1/audit", fields{"html": "<div id=root></div>"}), "blank ")
	wantExactly(
		t,
		testkit.Shared.Do(
			t,
			"POST",
			"/v1/audit",
			fields{"html": "<p id=root></p><script>setTimeout(() => root.append('Ready'), 1500)</script>"},
		),
	)
	reply := testkit.Shared.Do(t, "POST", "/v1/audit", fields{"html": "<vite-error-overlay></vite-error-overlay>"}).
		Has("error overlay")
	testkit.Shared.Do(t, "GET", reply.String("image_url"), nil).OK()
	const faint = `<vite-error-overlay><template shadowrootmode=open><pre style="color:#ddd">Failed to resolve import</pre></template></vite-error-overlay>`
	testkit.Shared.Do(t, "POST", "/v1/audit", fields{"html": faint}).Has("Failed to resolve import").Lacks("contrast")
}

func TestAPageIsAuditedOnceItsDataHasCome(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/slow":
			time.Sleep(1200 * time.Millisecond)
		case "/never":
			<-r.Context().Done()
		default:
			fmt.Fprint(
				w,
				`<!doctype html><p id=price>Loading</p><script>fetch(location.search.slice(1)).then(() => price.textContent = "$NaN")</script>`,
			)
		}
	}))
	wantExactly(t, testkit.Shared.Do(t, "POST", "/v1/audit", fields{"url": site + "/?slow"}), "error_text #price")
	testkit.Shared.Do(t, "POST", "/v1/audit", fields{"url": site + "/?never"}).
		Is("verdict", "fail").
		Has("incomplete: still loading")
}

func TestAFrameworksToolbarIsLeftAlone(t *testing.T) {
	t.Parallel()
	const page = `<p>Shop</p><nextjs-portal><template shadowrootmode=open><p style="color:#ddd">Compiling</p>%s</template></nextjs-portal>`
	wantExactly(t, testkit.Shared.Do(t, "POST", "/v1/audit", fields{"html": fmt.Sprintf(page, "")}))
	testkit.Shared.Do(t, "POST", "/v1/audit", fields{"html": fmt.Sprintf(page, "<div data-nextjs-dialog>Build error</div>")}).
		Has("Build error")
}

func TestAnAuditLeavesThePageAsItWas(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(
		t,
		fields{
			"html": `<script>let folded = false; onresize = () => folded ||= innerWidth < 480</script><div style="height:1500px"></div>
		<p id=low style="color:#fff;background:linear-gradient(#ddd,#eee);transition:9s">Far down<div style="height:1500px"></div>`,
		},
	)
	reply := p.Do("audit", nil)
	wantExactly(t, reply, "contrast #low")
	p.Holds("[folded, scrollY, document.adoptedStyleSheets.length, document.getAnimations().length]", "[false,0,0,0]")
	size, err := jpeg.DecodeConfig(bytes.NewReader(testkit.Shared.Do(t, "GET", reply.String("image_url"), nil).Body))
	if err != nil || size.Height < 1550 || size.Height > 1700 {
		t.Errorf("the picture must end just below the box, and is %d px high: %v", size.Height, err)
	}
}

func TestASweepGivesEachFailureOnceWithItsRange(t *testing.T) {
	t.Parallel()
	p := open(t, "audit-widths.html")
	p.Eval("right.remove()")
	wantExactly(t, p.Do("audit", fields{"widths": fields{"from": 320, "to": 1400}}),
		"overflow #fixed 320..398", "overflow #banner 700..712", "layout #last 400..599", "layout  900..900")
	p.Holds("innerWidth", "1280")
	p.Do("navigate", fields{"history": "reload"})
	p.Do("audit", fields{"widths": "320..500", "kinds": []string{"overlap"}}).
		Is("issues.0.selector", "#right").
		Is("issues.0.widths.from", 320).
		Is("issues.1", nil)
	p.Try("audit", fields{"widths": []int{10}}).Fails("invalid")
}

func TestTheLoopFollowsTheIssuesAndNotThePixels(t *testing.T) {
	t.Parallel()
	p := testkit.Shared.Open(t, fields{"html": `<p id=a style="color:#aaa">One<p id=b>undefined<p id=c>Three`})
	p.Do("audit", nil).Is("loop.state", "first").Is("loop.ssim", nil)
	p.Do("audit", nil).Is("loop.ssim", 1)
	p.Eval(`c.style.cssText = "height: 400px; background: #9cf"`)
	if ssim := p.Do("audit", nil).Is("loop.state", "stuck").Get("loop.ssim").(float64); ssim > 0.99 {
		t.Errorf("half the screen has changed, and ssim is %v", ssim)
	}
	p.Eval("b.remove()")
	p.Do("audit", nil).Is("loop.state", "progressed").Is("loop.fixed", 1)
	p.Eval("a.remove()")
	p.Do("audit", nil).Is("loop.state", "passed").Is("loop.iteration", 5)
}

func TestTheCLI(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	write := func(colour string) {
		_ = os.WriteFile(
			filepath.Join(cli.Dir, "index.html"),
			[]byte("<h1>Hi</h1>\n<p style='color:"+colour+"'>Text"),
			0o600,
		)
	}
	write("#aaa")
	cli.Run("audit", "./index.html", "--widths", "375,800").Exits(1).Has("contrast", "index.html:2:1", "375..800")
	loop := cli.Command("loop", "./index.html", "--max-iter", "3")
	waiting, _ := loop.StderrPipe()
	if err := loop.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = waiting.Read(make([]byte, 200))
	write("#111")
	if err := loop.Wait(); err != nil {
		t.Fatalf("the loop did not end on a pass: %v", err)
	}
}

func loadAxe(p *testkit.Page) {
	p.Eval(
		`new Promise((onload) => document.head.append(Object.assign(document.createElement("script"), {src: "/node_modules/axe-core/axe.min.js", onload}))).then(() => 0)`,
	)
}

func TestContrastAgreesWithAxeAndDecidesWhereAxeCannot(t *testing.T) {
	t.Parallel()
	p := open(t, "form.html")
	p.Eval(`let html = "", n = 0;
		for (const behind of ["#fff", "#222", "#06c", "rgb(0 0 0 / 20%)"]) for (const front of ["#777", "#757575", "#959595", "#eee", "#c00"]) for (const size of [16, 24])
			html += '<p id=s' + n + ' style="margin:0;background:' + behind + ';font-size:' + size + 'px;color:color-mix(in srgb,' + front + ',#000 ' + (n++ % 2) + '%)">Sample</p>';
		document.body.innerHTML = html + '<p id=bad style="color:#fff;background:linear-gradient(#ccc,#eee)">Bad</p><p id=good style="color:#fff;background:linear-gradient(#000,#333)">Good</p>'`)
	loadAxe(p)
	var axe struct{ Failing, Unsure []string }
	_ = json.Unmarshal(
		[]byte(
			p.Eval(
				`axe.run({runOnly: ["color-contrast"]}).then((r) => ({failing: r.violations[0].nodes.map((n) => n.target[0]), unsure: r.incomplete[0].nodes.map((n) => n.target[0])}))`,
			),
		),
		&axe,
	)
	var ours []string
	for _, issue := range issuesOf(t, p.Do("audit", fields{"kinds": []string{"contrast"}})) {
		ours = append(ours, issue.Selector)
	}
	if want := append(
		axe.Failing,
		"#bad",
	); len(want) < 15 || !slices.Equal(ours, want) ||
		!slices.Equal(axe.Unsure, []string{"#bad", "#good"}) {
		t.Fatalf("ours %q\naxe's %q, and unsure of %q", ours, axe.Failing, axe.Unsure)
	}
}
