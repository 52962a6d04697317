package driving

import (
	"encoding/base64"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestARefNeverReachesAnotherRow(t *testing.T) {
	for _, kind := range []string{"table", "cards", "reused"} {
		t.Run(kind, func(t *testing.T) {
			p := open(t, "rows.html?"+kind)
			alder, birch, cedar := "e4", "e5", "e6"
			p.Steps(step("click", `button "Drop first"`), step("click", alder)).
				Fails("stale_ref").
				Is("error.step", 1).
				Has(`click button "Drop first"`)
			p.Holds("[names.length, out.textContent]", `[2,""]`)
			if kind != "reused" {
				p.Steps(step("click", `button "Sort"`), step("click", birch)).
					OK().
					Has("healed", "deleted Birch").
					Is("results.1.healed", true)
				p.Steps(step("click", birch)).Fails("stale_ref")
				p.Act("click", cedar).Has("deleted Cedar")
			}
		})
	}
}

func TestARefHealsByItsSelector(t *testing.T) {
	open(t, "rows.html?table").Steps(step("click", "e7"), step("click", "e7")).OK().Has("healed", "Count 2")
}

func TestTargets(t *testing.T) {
	p := open(t, "rows.html?table")
	p.Steps(step("click", `button "Delete"`)).Fails("ambiguous").Has(`[ref=e5] in "Birch Delete"`)
	p.Steps(step("click", "text=Oak")).Fails("not_found")
	p.Steps(step("click", "Oak")).Fails("not_found").Has("write text=Oak")
	p.Steps(step("click", "e999")).Fails("stale_ref")
	p.Act("click", `button "DELETE"`, "within", `row "birch"`).Has("deleted Birch")
	for _, target := range []string{"e3", "@e3", "ref=e3", "[ref=e3]", `button "rend"`, "text=render", "body > button:nth-of-type(3)", `button "Render" [ref=e3]`} {
		p.Act("hover", target).Is("results.0.ref", "e3")
	}
	p.Do("navigate", fields{"history": "reload"}).Lacks("[ref=e1]")
	p.Steps(step("click", "e1")).Fails("stale_ref")
}

func TestABatchIsValidatedBeforeItRuns(t *testing.T) {
	p := open(t, "rows.html?table")
	for _, bad := range []fields{
		step("clack", "e1"), step("type", "e1"), step("click", "e1", "text", "x"), step("press", "", "key", "Nope"),
		step("click", "div[["), step("click", "e1", "colour", 1), step("viewport", "", "viewport", fields{"width": 10, "height": 500}),
	} {
		p.Steps(step("click", `button "Drop first"`), bad).Fails("invalid").Is("error.step", 1)
	}
	p.Holds("names.length", "3")
}

func TestTheClickLands(t *testing.T) {
	p := open(t, "reach.html")
	p.Act("click", `link "then wraps"`).Has("hit then wraps")
	p.Steps(step("click", `button "Slide"`), step("click", "#slide")).OK().Has("hit Sliding")
	p.Act("click", `button "Far"`).Has("hit Far")
}

func TestAClickWaitsForAMenuThatIsClosingOverItsTarget(t *testing.T) {
	p := open(t, "closing-menu.html")
	p.Steps(step("click", `button "Choose"`), step("click", `button "Under"`)).OK().Has("pressed after the menu")
}

func TestWhatCannotBeDoneIsAnError(t *testing.T) {
	p := open(t, "blocked.html")
	p.Steps(step("click", `button "Buy"`)).Fails("intercepted").Has("#banner", `button "Accept" [ref=`)
	p.Holds("out.textContent", `""`)
	p.Steps(step("click", `button "Accept"`), step("click", `button "Buy"`)).OK().Has("bought")
	p.Steps(step("click", `button "Off"`)).Fails("not_actionable").Has("is disabled")
	p.Act("check", "#own").Has("[checked]")
	p.Act("check", "#own").Has("unchanged")
	p.Steps(step("check", `checkbox "Stuck"`)).Fails("not_actionable")
	p.Act("click", `button "Dead"`).Has("no change").Is("changed", false)
}

func TestFramesDoNotOffsetTheClick(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "localhost"} {
		p := open(t, "frames.html?"+host)
		p.Do("wait", fields{"target": "#framed"})
		p.Act("click", `button "Framed"`).Has(`"framed"`)
		picked := p.Do("pick", fields{"target": "#framed"}).Is("box.width", 60).Is("box.x", 8+90+45)
		testkit.Shared.Crop(picked).Shows(27, 27, testkit.RGB{255, 0, 0})
	}
}

func TestTypingIsReadBack(t *testing.T) {
	p := open(t, "fields.html")
	p.Steps(step("type", `textbox "Locked"`, "text", "x")).Fails("not_actionable").Has("read-only")
	p.Steps(step("type", `spinbutton "Amount"`, "text", "abc")).Fails("not_actionable")
	p.Steps(step("type", `textbox "Day"`, "text", "31/12")).Fails("not_actionable").Has("2026-01-31")
	p.Steps(step("type", `textbox "Digits"`, "text", "abc")).Fails("not_actionable").Has(`holds "12"`)
	p.Do("snapshot", nil).Has(`= "keep"`, `= "7"`, `= "2020-01-02"`, `= "12"`)
	p.Act("type", `textbox "Short"`, "text", "abcdef").Has(`it now holds "abc"`)
	p.Act("type", `slider "Level"`, "text", "99").Has(`it now holds "10"`, "state 10")
	for target, text := range map[string]string{`spinbutton "Amount"`: "-1.5", `textbox "Day"`: "2026-03-04", `textbox "Hour"`: "13:45", `textbox "Words"`: "你好 😀"} {
		p.Act("type", target, "text", text).Has("state " + text).Lacks("not exactly")
	}
	p.Act("type", `textbox "Words"`, "text", "\nmore", "append", true).Has(`= "你好 😀\nmore"`)
	p.Act("type", `spinbutton "Amount"`, "text", "5", "append", true).Has(`= "-1.55"`)
	p.Steps(step("press", `textbox "Words"`, "key", "Control+a"), step("press", "", "key", "Z"), step("expect", `textbox "Words"`, "value", "Z")).
		OK()
	p.Steps(step("type", `textbox "Words"`, "text", ""), step("expect", `textbox "Words"`, "value", "")).OK()
}

func TestSelecting(t *testing.T) {
	p := open(t, "fields.html")
	p.Steps(step("select", `combobox "Crossed"`, "value", "a")).Fails("ambiguous")
	p.Steps(step("select", `combobox "Crossed"`, "value", "c")).Fails("not_actionable")
	p.Steps(step("select", `combobox "Crossed"`, "value", "zed")).Fails("not_found").Has(`"Dee"`)
	p.Act("select", `combobox "Crossed"`, "value", "Dee").Has("state d")
	p.Act("select", `combobox "Crossed"`, "value", "d").Has("unchanged")
	p.Act("select", `listbox "Many"`, "value", []string{"Three", "One"}).Has(`= "One, Three"`)
	p.Act("select", `combobox "Fruit"`, "value", "Pear").Has(`= "Pear"`)
	p.Steps(step("select", `combobox "Fruit"`, "value", "Dud")).Fails("not_actionable")
}

func TestAPaneScrolls(t *testing.T) {
	p := open(t, "pane.html")
	p.Act("scroll", "", "direction", "down", "amount", 300).Has("pane down 300 px").Lacks("at the end")
	p.Act("scroll", "", "direction", "down", "amount", 5000).Has("700 px", "at the end")
	p.Holds("pane.scrollTop", "1000")
}

func TestDraggingAndHovering(t *testing.T) {
	p := open(t, "gestures.html")
	p.Act("drag", p.Ref("Parcel"), "to", "#zone").Has("got parcel")
	p.Act("drag", `slider "Knob"`, "to", point(333, 200)).Has(`= "333"`)
	p.Act("hover", "text=Menu").Has(`link "Hidden item"`)
}

func TestDialogsAreAnsweredAndReported(t *testing.T) {
	p := open(t, "dialogs.html")
	p.First.Has(`alert dialog "Hello on load"`)
	p.Act("click", `button "Ask"`).
		Has(`confirm dialog "Sure?" dismissed`, "said false").
		Is("dialogs.0.message", "Sure?")
	p.Act("click", `button "Later"`, "dialog", "accept").Has(`"Late?" accepted`, "later true")
	p.Act("click", `button "Name"`, "dialog", "accept", "prompt_text", "Ada").Has("name Ada")
	p.Steps(step("click", `button "Guard"`), step("click", `link "Leave"`)).
		OK().
		Has("beforeunload dialog").
		Lacks("Join").
		Is("loading", false)
	p.Act("click", `link "Leave"`, "dialog", "accept").Has("navigated to", "Join")
}

func TestTabsAndPopups(t *testing.T) {
	p := open(t, "popups.html")
	p.Act("click", `link "New tab"`).Has(`new tab 2 "form"`, "/form.html")
	p.Do("capture", nil).Is("width", 1280)
	p.Do("tabs", fields{"select": 2}).Has(`heading "Join"`).Is("tabs.1.current", true)
	p.Steps(step("click", "e1")).Fails("stale_ref").Has("tab 1")
	p.Do("capture", nil).Is("width", 1280)
	p.Do("tabs", fields{"close": 2}).Is("tabs.0.current", true).Is("tabs.1", nil)
	p.Act("click", `button "Sign in"`).Has("new tab 3", "signed in")
	p.Do("tabs", fields{"open": "/form.html"}).Has("tab 4", "Join")
	p.Try("tabs", fields{"select": 9}).Fails("not_found")
}

func TestUploadsAndDownloads(t *testing.T) {
	p := open(t, "files.html")
	files := []fields{{"name": "a.txt", "content_base64": base64.StdEncoding.EncodeToString([]byte("héllo"))}}
	p.Act("upload", `button "Choose"`, "files", files).Has("a.txt text/plain héllo")
	for _, reply := range []testkit.Reply{p.Act("click", `link "Report"`), p.Do("navigate", fields{"url": "/attachment"})} {
		address := reply.Has(`download "report.csv"`).String("downloads.0.download_url")
		if got := testkit.Shared.Do(t, "GET", address, nil).OK(); string(got.Body) != "a,b\n" {
			t.Fatalf("the download holds %q", got.Body)
		}
	}
}

func TestAFormTakesOneShortCall(t *testing.T) {
	reply := open(
		t,
		"form.html",
	).Steps(step("type", `textbox "Name"`, "text", "Ada Lovelace"), step("type", `textbox "Email"`, "text", "ada@example.test"),
		step(
			"type",
			`textbox "City"`,
			"text",
			"London",
		), step("check", `checkbox "Agree"`), step("click", `button "Submit"`)).
		OK().
		Has("Welcome, Ada Lovelace")
	t.Logf("the reply has %d bytes", len(reply.Text))
	if len(reply.Text) >= 700 {
		t.Fatal(reply.Text)
	}
}

func TestExpectAndWait(t *testing.T) {
	p := open(t, "rows.html?table")
	p.Steps(step("expect", `button "Delete"`, "count", 3), step("expect", "", "title", "ROWS", "url", "*/rows.html*table"), step("expect", "text=Oak", "gone", true)).
		OK()
	p.Steps(step("expect", "#list", "text", "Oak", "timeout_ms", 50)).Fails("expectation_failed")
	p.Try("wait", fields{"text": "Alder", "gone": true, "timeout_ms": 50}).Fails("wait_timeout")
	p.Try("wait", fields{"text": "Alder", "timeout_ms": 15001}).Fails("invalid")
	p.Eval("setTimeout(() => out.textContent = 'arrived', 900)")
	p.Do("wait", fields{"text": "ARRIVED"}).Has(`+ text "arrived"`)
	p.Try("evaluate", fields{"expression": "nope()"}).Fails("script_error").Has("nope is not defined")
	p.Do("evaluate", fields{"expression": "el => Promise.resolve(el.textContent)", "target": "e1"}).Is("value", "Sort")
}
