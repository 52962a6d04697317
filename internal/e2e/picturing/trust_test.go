package picturing

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
	"sightline/internal/page/picture"
	"sightline/internal/page/shot"
)

// update runs a check that makes one baseline of a page.
func update(t *testing.T, page, step fields) testkit.Reply {
	t.Helper()
	step["action"] = "screenshot"
	page["steps"] = []fields{step}
	page["update"] = true
	return testkit.Shared.Do(t, "POST", "/v1/check", page).OK()
}

func fileOf(t *testing.T, reply testkit.Reply, name string) []byte {
	t.Helper()
	data, err := base64.StdEncoding.DecodeString(reply.Is("verdict", "pass").String("results.0.comparison." + name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAPageThatIsNotCompleteNeverBecomesABaseline(t *testing.T) {
	t.Parallel()
	for cause, html := range map[string]string{
		"still loading":     `<p>Loading…`,
		"gone.css did not":  `<link rel=stylesheet href=gone.css><h1>Plain</h1>`,
		"drawn all its row": start + lateRows(3_600_000),
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			reply := update(t, fields{"html": html}, fields{"full_page": true}).Is("verdict", "fail").Has(cause)
			if comparison := reply.Get("results.0.comparison"); comparison != nil {
				t.Error("a picture is offered as the baseline")
			}
		})
	}
}

func TestAMovingImageIsFrozenAtItsFirstFrame(t *testing.T) {
	t.Parallel()
	palette := color.Palette{color.RGBA{B: 255, A: 255}, color.RGBA{R: 255, A: 255}}
	first := image.NewPaletted(image.Rect(0, 0, 40, 40), palette)
	second := image.NewPaletted(first.Rect, palette)
	for i := range second.Pix {
		second.Pix[i] = 1
	}
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		// It shows its second frame nearly all the time.
		_ = gif.EncodeAll(w, &gif.GIF{Image: []*image.Paletted{first, second}, Delay: []int{2, 6000}})
	}))

	html := fmt.Sprintf(
		`%s<img src=%[2]s/a style="display: block"><div style="height: 40px; background: url(%[2]s/b)">`,
		start,
		site,
	)
	img, err := picture.DecodeRGBA(fileOf(t, update(t, fields{"html": html}, fields{}), "actual_base64"))
	if err != nil {
		t.Fatal(err)
	}
	for _, y := range []int{20, 60} {
		if got := img.RGBAAt(20, y); got != palette[0] {
			t.Errorf("at %d it is %v", y, got)
		}
	}
}

func TestAStoredRenderingHoldsOnlyWhatItsPictureShows(t *testing.T) {
	t.Parallel()
	const html = `<style>h1 { color: blue } .other::after { content: "private rule" }</style>private text
		<section><p class=other>private row <input value="private value"></section>
		<section><h1>Orders <a href=/private title="private tip">today</a><b hidden>private flag</b></h1></section>`
	step := fields{"name": "top", "target": "h1"}
	made := update(t, fields{"html": html}, step)
	rendering := fileOf(t, made, "rendering_base64")

	unpacked, err := gzip.NewReader(bytes.NewReader(rendering))
	if err != nil {
		t.Fatal(err)
	}
	stored, err := io.ReadAll(unpacked)
	if err != nil || bytes.Contains(stored, []byte("private")) || !bytes.Contains(stored, []byte("Orders")) {
		t.Fatalf("it holds %s (%v)", stored, err)
	}

	testkit.Shared.Do(t, "POST", "/v1/check", fields{
		"html":  strings.Replace(html, "blue", "red", 1),
		"steps": []fields{step},
		"baselines": []fields{
			{"name": "top.png", "content_base64": fileOf(t, made, "actual_base64")},
			{"name": "top.page.gz", "content_base64": rendering},
		},
	}).Has("color blue → red on h1").Lacks("added", "removed", "href")
}

func TestComparingAPageThatIsStillLoading(t *testing.T) {
	t.Parallel()
	p := show(t, `<h1>Shop</h1>`)
	p.Do("remember", nil)
	p.Eval(`document.body.replaceChildren(), void setTimeout(() => {}, 29000)`)
	p.Do("compare", nil).Is("same", false).Has("incomplete: after: still loading").Lacks("removed")
}

func TestPagesThatWereNotTheOnesMeantAreNeverTheSame(t *testing.T) {
	t.Parallel()
	site := testkit.Site(t)
	for path, cause := range map[string]string{"/status/500": "status 500", "/redirect?to=/status/200": "led to"} {
		page := fields{"url": site + path}
		testkit.Shared.Do(t, "POST", "/v1/compare", fields{"before": page, "after": page}).Is("same", false).Has(cause)
	}

	p := testkit.Shared.Open(t, fields{"url": site + "/status/200"})
	p.Do("remember", nil)
	p.Do("navigate", fields{"url": "/status/201"})
	p.Do("compare", nil).Has("remembered at " + site + "/status/200")
}

func TestEditsThatTheStateHidesAreNamed(t *testing.T) {
	t.Parallel()
	const css = ".b { background: #eee }\n.b:hover { background: #ddd }\n@media print { .b { color: red } }\n.dark { top: 1px }"
	p := openProject(t, css, "<button class=b>Help</button>")
	p.Act("hover", ".b")
	p.Do("remember", nil)

	p.Eval(`const [own, , print, dark] = document.styleSheets[0].cssRules;
		print.cssRules[0].style.color = "blue"; dark.style.top = "2px"`)
	p.Do("compare", nil).Is("same", true).Has(".b { color } under print", ".dark { top }")
	p.Eval(`document.styleSheets[0].cssRules[0].style.background = "green"`)
	p.Do("compare", nil).Is("same", false).Has("green on .b", "once the mouse")
}

func sign(t *testing.T, request fields) testkit.Reply {
	t.Helper()
	return testkit.Shared.Do(t, "POST", "/v1/screenshot/sign", request)
}

func TestASignedAddressKeepsNoErrorPage(t *testing.T) {
	t.Parallel()
	var status atomic.Int64
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(int(status.Load()))
		fmt.Fprint(w, "<p>An answer")
	}))
	address := sign(t, fields{"url": site}).OK().String("image_url")
	for _, want := range []int64{500, 200} {
		status.Store(want)
		header := testkit.Shared.Do(t, "GET", address, nil).OK().Header
		isKept := strings.Contains(header.Get("Cache-Control"), "max-age")
		if header.Get("Sightline-Page-Status") != fmt.Sprint(want) || isKept != (want == 200) {
			t.Fatalf("for %d the header is %v", want, header)
		}
	}
}

func TestASignedAddressTakesNoSecretInItsSteps(t *testing.T) {
	t.Parallel()
	signStep := func(step fields) testkit.Reply {
		return sign(t, fields{"html": `<input id=a><input id=b type=password>`, "steps": []fields{step}})
	}
	signStep(testkit.Step("type", "#a", "text", "shoes")).OK()
	signStep(testkit.Step("store", "", "local_storage", fields{"theme": "dark"})).OK()
	for _, step := range []fields{
		testkit.Step("type", "#b", "text", "open sesame"),
		testkit.Step("store", "", "cookies", fields{"id": "7"}),
		testkit.Step("store", "", "local_storage", fields{"auth": "7"}),
		testkit.Step("navigate", "", "url", "/orders?access_token=abcdefgh"),
	} {
		signStep(step).Fails("invalid").Has("whoever sees")
	}
}

func TestAStoryThatFailsIsAnErrorPage(t *testing.T) {
	t.Parallel()
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("id") == "card--drawn" {
			fmt.Fprint(w, `<!doctype html><body class=sb-show-errordisplay><h1 id=error-message>no price</h1>`)
			return
		}
		fmt.Fprint(w, `<!doctype html><p>Card<script>window.__STORYBOOK_PREVIEW__ = {
			currentRender: {phase: "finished"},
			channel: {last: (event) => (event === "playFunctionThrewException" ? [{message: "no price"}] : undefined)},
		}</script>`)
	}))
	for _, id := range []string{"card--drawn", "card--played"} {
		page := fields{"url": site + "/iframe.html?id=" + id}
		header := testkit.Shared.Do(t, "POST", "/v1/screenshot", page).OK().Header
		if !strings.Contains(header.Get("Sightline-Page-Error"), "no price") {
			t.Errorf("%s has the header %v", id, header)
		}
		testkit.Shared.Do(t, "POST", "/v1/audit", page).Fails("script_error").Has("no price")
	}
}

func TestAPictureOfAPageInAnEndlessLoopEnds(t *testing.T) {
	t.Parallel()
	looping := make(chan struct{})
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/looping" {
			close(looping)
			return
		}
		fmt.Fprint(w, start+filler+`<script>onscroll = () => {
			const request = new XMLHttpRequest();
			request.open("GET", "/looping", false);
			request.send();
			for (;;) document.body.scrollHeight;
		}</script>`)
	}))
	p := testkit.Shared.Open(t, fields{"url": site})
	found, err := testkit.Shared.Sessions.Find(p.ID)
	if err != nil {
		t.Fatal(err)
	}

	ctx, giveUp := context.WithCancel(t.Context())
	go func() {
		<-looping
		giveUp()
	}()
	_, err = shot.Take(ctx, found.Observer(), found.Tab(), shot.Request{FullPage: true})
	if err == nil {
		t.Fatal("a picture was given")
	}
}

func TestTheCommandFailsForOneErrorPageAndPrintsWhatIsIncomplete(t *testing.T) {
	t.Parallel()
	cli := testkit.NewCLI(t)
	screenshot := func(args ...string) testkit.Reply {
		return cli.Pipe("", append([]string{"screenshot", "--server", testkit.Shared.URL, "--fail"}, args...)...)
	}
	site := testkit.Site(t)
	screenshot(site + "/status/200").Exits(0)
	screenshot("--html", `<meta http-equiv=refresh content="0;url=`+site+`/status/500">`, "--wait", "text=An answer").
		Exits(1).
		Has("status 500")
	screenshot("--html", "<p>Loading…").Exits(1).Has("incomplete: still loading")
}

func TestAColourInAVariableMovesNothing(t *testing.T) {
	t.Parallel()
	const css = ":root { --brand: red }\n.bar { padding: 16px }\n.b { background: var(--brand) }"
	const html = "<div class=bar><b class=b>Add</b></div><p><b class=b>Edit</b><p>Row"
	p := openProject(t, css, html)
	p.Do("remember", nil)
	p.edit(strings.NewReplacer("red", "blue", "16px", "30px").Replace(css), html)

	reply := p.Do("compare", nil).Has("2 change", "--brand", "moved")
	for line := range strings.Lines(reply.Text) {
		if strings.Contains(line, "--brand") && strings.Contains(line, "moved") {
			t.Error(line)
		}
	}
}
