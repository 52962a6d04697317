package driving

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sightline/browser"
	"sightline/internal/e2e/testkit"
	"sightline/internal/page/recording"
)

// person uses a page as the live view does.
type person struct {
	t        *testing.T
	viewer   *browser.Viewer
	recorder recording.LiveRecorder
}

func newPerson(t *testing.T, page *testkit.Page) *person {
	session, err := testkit.Shared.Sessions.Find(page.ID)
	if err != nil {
		t.Fatal(err)
	}
	viewer := session.Tab().Watch()
	t.Cleanup(viewer.Close)
	return &person{t: t, viewer: viewer, recorder: session.LiveRecorder()}
}

func (p *person) do(gesture browser.Gesture) {
	p.recorder.Before(p.t.Context(), gesture)
	if err := p.viewer.Forward(p.t.Context(), gesture); err != nil {
		p.t.Fatal(err)
	}
	p.recorder.After(p.t.Context())
}

// pointAt finds the element without a step, which would be recorded.
func (p *person) pointAt(selector string) browser.Point {
	document, err := p.recorder.Tab().Document(p.t.Context())
	if err != nil {
		p.t.Fatal(err)
	}
	const centre = `((box) => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector(%q).getBoundingClientRect())`
	found, err := document.Evaluate(p.t.Context(), fmt.Sprintf(centre, selector), nil)
	var at browser.Point
	if _, notPoint := fmt.Sscanf(string(found), "[%g,%g]", &at.X, &at.Y); err != nil || notPoint != nil {
		p.t.Fatalf("%s is at %s: %v", selector, found, err)
	}
	p.do(browser.Gesture{Type: "mousemove", At: at})
	// Nobody waits for a move, so the page may not have had it yet.
	testkit.Eventually(p.t, selector+" is hovered", func() bool {
		hovered, err := document.Evaluate(
			p.t.Context(),
			fmt.Sprintf(`document.querySelector(%q).matches(":hover")`, selector),
			nil,
		)
		return err == nil && string(hovered) == "true"
	})
	return at
}

func (p *person) click(selector string) {
	at := p.pointAt(selector)
	p.do(browser.Gesture{Type: "mousedown", At: at, Button: "left", Buttons: 1, Count: 1})
	p.do(browser.Gesture{Type: "mouseup", At: at, Button: "left", Count: 1})
}

const hoverPage = `<!doctype html><title>Hovers</title>
<style>
  .hidden { display: none } .group:hover .group-hover\:block { display: block }
  .nested-menu { display: none; &:is(:where(.nested):hover *) { @media (min-width: 1px) { display: block } } }
  tr:not(:hover) button { visibility: hidden } td { padding: 8px 40px } button:hover { opacity: .8 }
  .group, .nested { display: inline-block; width: 120px; margin-bottom: 40px } .hidden, .nested-menu { position: absolute }
</style>
<div class=group><span id=account>Account</span><div class="hidden group-hover:block"><button id=leave>Leave</button></div></div>
<div class=nested><button id=more>More</button><div class=nested-menu><button id=print>Print</button></div></div>
<table><tr><td>Oak<td><button>Delete</button><tr><td>Fir<td><button id=fir>Delete</button></table>
<div id=licence style="width: 200px; cursor: pointer; position: relative">
  <input role=combobox aria-label=Licence aria-controls=list style="position: absolute; inset: 0; background: none; border: 0">
  <div id=chosen>Choose</div>
  <div id=list role=listbox hidden style="position: absolute; top: 100%"><div role=option id=mit>MIT</div><div role=option>BSD</div></div>
</div>
<p id=log style="margin-top: 80px">Did</p>
<script>
  addEventListener("click", ({ target }) => target.id && log.append(" " + target.id));
  licence.onclick = ({ target }) => { list.hidden = target.role === "option"; if (list.hidden) chosen.textContent = target.textContent; };
</script>`

func TestARecordingHasTheHoversThatItsClicksNeed(t *testing.T) {
	p := testkit.Shared.Open(t, fields{"html": hoverPage})
	user := newPerson(t, p)
	user.pointAt("#account")
	user.click("#leave")
	user.pointAt("#more")
	user.click("#print")
	user.pointAt("tr:last-child td")
	user.click("#fir")
	user.click("[role=combobox]")
	user.click("#mit")
	p.Act("expect", "", "text", "Did leave print fir mit")

	recorded := p.Do("record", nil).
		Has(`{action: hover, target: 'button "More"'}`, `{action: hover, target: 'row "Fir"'}`)
	if hovers := strings.Count(recorded.Text, "action: hover"); hovers != 3 {
		t.Errorf("%d hovers are recorded, not 3:\n%s", hovers, recorded.Text)
	}
	if replayed := p.Do("replay", nil); replayed.Get("verdict") != "pass" {
		t.Errorf("%s\n%s", replayed.Text, recorded.Text)
	}
}

func TestATraceHasAPersonsStepsAndTheLateFailureOfOne(t *testing.T) {
	release := make(chan struct{})
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/save" {
			fmt.Fprint(w, `<!doctype html><title>Slow</title><button id=other>Other</button>
				<button id=save onclick="fetch('/save').then((answer) => answer.text()).then(() => document.title = 'Answered')">Save</button>`)
			return
		}
		select {
		case <-release:
			http.Error(w, "the ledger is locked", http.StatusInternalServerError)
		case <-r.Context().Done():
		}
	}))
	p := testkit.Shared.Open(t, fields{"url": site})
	p.Do("start_trace", nil)
	newPerson(t, p).click("#save")
	p.Act("wait", "", "expression", "true")
	testkit.Eventually(
		t,
		"the request is made",
		func() bool { return strings.Contains(p.Do("network", nil).Text, "/save") },
	)
	p.Act("click", "#other")
	close(release)
	p.Act("wait", "", "expression", `document.title === "Answered"`)

	steps := strings.Split(string(p.Do("trace", nil).Lacks("fetch pending").Body), "<label>")
	failed := slices.IndexFunc(steps, func(step string) bool { return strings.Contains(step, "1 request failed") })
	if failed < 0 {
		t.Fatal("no step is marked")
	}
	for _, want := range []string{"2. click button &#34;Save&#34;", "by the person", "fetch 500", "the ledger is locked"} {
		if !strings.Contains(steps[failed], want) {
			t.Errorf("the marked step lacks %q:\n%.600s", want, steps[failed])
		}
	}
}

func TestAProfileCountsTheShiftsOfAFrameByItsShare(t *testing.T) {
	const shifting = `<!doctype html><body style="margin: 0"><div id=content style="height: 50vh; background: teal">Content</div>
		<script>addEventListener("message", () => content.before(Object.assign(document.createElement("div"), {id: "banner", style: "height: 25vh"})))</script>`
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/frame" {
			fmt.Fprint(w, shifting)
			return
		}
		fmt.Fprint(
			w,
			`<!doctype html><body style="margin: 0"><iframe src=/frame style="border: 0; width: 400px; height: 400px"></iframe>`,
		)
	}))
	p := testkit.Shared.Open(t, fields{"url": site, "viewport": "800x800"})
	p.Do("screenshot", nil) // only what has been painted can shift
	push := testkit.Step("evaluate", "", "expression", `frames[0].postMessage("", "*")`)
	speed := p.Do("profile", fields{"steps": []fields{push}}).Has("moved div#content", "pushed by div#banner")

	// Three quarters of the frame are touched by a move of one quarter, and the frame is a quarter of the page.
	const want = 0.75 * 0.25 * 0.25
	if cls, err := strconv.ParseFloat(speed.String("cls"), 64); err != nil || cls < want*0.9 || cls > want*1.1 {
		t.Errorf("CLS is %v, want %v", speed.Get("cls"), want)
	}
}
