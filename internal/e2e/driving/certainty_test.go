package driving

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"sightline/internal/e2e/testkit"
)

// These tests are about steps that could pass, or fail, on what is not so.

// site serves one page at every address, but for those that it is given handlers for.
func site(t *testing.T, page string, handlers map[string]http.HandlerFunc) string {
	t.Helper()
	return testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handler := handlers[r.URL.Path]; handler != nil {
			handler(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, "<!doctype html>", page)
	}))
}

func openAt(t *testing.T, address string) *testkit.Page {
	t.Helper()
	return testkit.Shared.Open(t, fields{"url": address})
}

func neverAnswer(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func TestLeavingAPageLosesNoWrite(t *testing.T) {
	t.Parallel()
	const page = `<form method=post action=/save><button id=form>Form</button></form>
		<form method=post action=/save target=sink><button id=frame>Frame</button></form><iframe name=sink></iframe>
		<button id=xhr onclick="x = new XMLHttpRequest; x.open('PUT', '/save'); x.send('a')">XHR</button>
		<button id=chain onclick="fetch('/token').then(r => r.text()).then(() => fetch('/save', {method: 'POST'}))">Chain</button>`
	var saved atomic.Int64
	p := openAt(t, site(t, page, map[string]http.HandlerFunc{
		"/save": func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet {
				saved.Add(1)
			}
			http.Redirect(w, r, "/", http.StatusSeeOther)
		},
	}))
	// With the token held back, the write is not even sent until well after the click.
	p.Act("mock", "", "url", "/token", "delay_ms", 150)

	for _, button := range []string{"#form", "#frame", "#xhr", "#chain"} {
		for _, leave := range []fields{step("navigate", "", "url", "/other"), step("navigate", "", "history", "reload")} {
			before := saved.Load()
			p.Steps(step("click", button), leave).OK().Lacks("had no answer")
			if arrived := saved.Load() - before; arrived != 1 {
				t.Errorf("%d writes arrived after %s and %v", arrived, button, leave)
			}
		}
	}
}

func TestClosingASessionLosesNoWrite(t *testing.T) {
	t.Parallel()
	var saved atomic.Bool
	p := openAt(
		t,
		site(t, `<button onclick="fetch('/save', {method: 'POST'})">Save</button>`, map[string]http.HandlerFunc{
			"/save": func(http.ResponseWriter, *http.Request) { saved.Store(true) },
		}),
	)
	p.Steps(step("mock", "", "url", "/save", "delay_ms", 1500), step("click", "button")).OK()

	testkit.Shared.Do(t, "DELETE", "/v1/sessions/"+p.ID, nil).OK().Lacks("incomplete")
	if !saved.Load() {
		t.Error("the write never reached the server")
	}
}

func TestAWriteWithNoAnswerIsNamed(t *testing.T) {
	t.Parallel()
	const page = `<button onclick="fetch('/save', {method: 'POST'})">Save</button>`
	p := openAt(t, site(t, page, map[string]http.HandlerFunc{"/save": neverAnswer}))

	reply := p.Steps(step("click", "button"), step("navigate", "", "url", "/other")).OK()
	reply.Has("\nincomplete: POST ", "/save had no answer")
	if !strings.Contains(reply.String("incomplete.0"), "/save") {
		t.Errorf("incomplete is %v", reply.Get("incomplete"))
	}
}

func TestAValueThatThePageCorrectsIsReported(t *testing.T) {
	t.Parallel()
	const page = `<form action=/saved>
		<label>Blur <input name=a onblur="value = Math.min(value, 10)"></label>
		<label>Change <input name=b onchange="value = Math.min(value, 10)"></label>
		<label>Plain <input name=c></label>
		<label>PIN <input type=password onblur="value = value.slice(0, 4)"></label>
		<button>Save</button><button type=reset>Clear</button></form>`
	p := openAt(t, site(t, page, nil))
	typeIn := func(name, text string) fields { return step("type", `textbox "`+name+`"`, "text", text) }

	p.Steps(typeIn("Blur", "50"), step("click", `button "Save"`)).OK().
		Has(`textbox "Blur" holds "10", not the "50" that was typed`, "a=10")
	p.Steps(typeIn("Change", "60"), typeIn("Plain", "70"), step("click", `button "Clear"`)).OK().
		Has(`textbox "Change" holds "10", not the "60"`).Lacks(`"Plain" holds`)

	p.Steps(typeIn("Blur", "80")).OK().Lacks("corrected")
	p.Act("hover", `button "Save"`).Lacks("corrected")
	p.Act("click", `button "Save"`).Has(`holds "10", not the "80"`)

	p.Steps(typeIn("PIN", "open sesame"), typeIn("Plain", "1")).OK().
		Has(`the page changed what was typed in textbox "PIN"`).Lacks("sesame")
}

func TestExpectationsCompareWhatThePageReallyHolds(t *testing.T) {
	t.Parallel()
	const page = `<input id=a type=password oninput="shown.textContent = 'Key ' + value"><input id=b type=password>
		<p id=shown></p>`
	p := openAt(t, site(t, page, nil)+"/städte/neu?q=a b")
	p.Steps(step("type", "#a", "text", "first-password"), step("type", "#b", "text", "other-password")).OK()

	p.Act("expect", "", "text", "Key first-password")
	p.Steps(step("expect", "", "text", "Key other-password", "timeout_ms", 0)).Fails("expectation_failed").
		Lacks("first-password", "other-password")

	p.Act("expect", "", "url", "/städte/neu?q=a+b")
	p.Steps(step("expect", "", "url", "/städte", "gone", true, "timeout_ms", 0)).Fails("expectation_failed")

	// Only code that does not parse fails at once.
	p.Steps(step("wait", "", "expression", `JSON.parse("")`, "timeout_ms", 0)).Fails("wait_timeout")
}

func TestNothingIsGoneFromAPageThatDidNotLoad(t *testing.T) {
	t.Parallel()
	p := openAt(t, site(t, "<p>Error</p>", nil))
	p.Steps(step("navigate", "", "url", "http://"+testkit.FreeAddress(t))).Fails("load_failed")
	p.Steps(step("expect", "", "text", "Order failed", "gone", true, "timeout_ms", 0)).
		Fails("expectation_failed").Has("did not load")
}

// The popup is opened before the call, so no step of that has set its animation off.
func TestAClickWaitsForAPopupThatIsShutting(t *testing.T) {
	t.Parallel()
	const page = `<button onclick="textContent = 'Clicked'">Under</button>
		<div id=popup style="position: fixed; inset: 0"><p id=menu>Menu</p></div>`
	p := openAt(t, site(t, page, nil))
	p.Eval(`void menu.animate({opacity: [1, 0]}, 1400).finished.then(() => popup.remove())`)
	p.Act("click", `button "Under"`).Has("Clicked")
}

// While it shrinks, the menu leaves the button free. It would be back over it when its animation ends.
func TestAClickWaitsForAMenuThatShrinksAwayFromIt(t *testing.T) {
	t.Parallel()
	const page = `<button onclick="textContent = menu.getAnimations().length ? 'Early' : 'In time'">Under</button>
		<div id=menu style="position: fixed; inset: 0"></div>`
	p := openAt(t, site(t, page, nil))
	p.Eval(`void menu.animate({scale: [0.5, 0.4]}, 800).finished.then(() => menu.hidden = true)`)
	p.Act("click", `button "Under"`).Has("In time")
}
