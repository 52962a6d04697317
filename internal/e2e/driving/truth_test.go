package driving

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

func show(t *testing.T, html string) *testkit.Page {
	t.Helper()
	return testkit.Shared.Open(t, fields{"html": "<!doctype html>" + html})
}

func TestAPartialMatchCannotPickTheOpposite(t *testing.T) {
	p := show(
		t,
		`<select aria-label=Size><option>1 GB<option>128 GB</select><button>Unsubscribe</button><button>Don’t save changes</button>
		<p>Payment incomplete. Total 50.5</p><p>注文を保存しました</p><a href=#a>More</a><a href=#b>More</a>`,
	)
	p.Steps(step("select", "select", "value", "8 GB")).Fails("not_found").Has("128 GB")
	p.Steps(step("click", `button "Subscribe"`)).Fails("not_found").Has(`nearest: "Unsubscribe"`)
	p.Steps(step("click", "text=subscribe")).Fails("not_found").Has("Unsubscribe")
	for _, text := range []string{"complete", "Total 5", "Total 50"} {
		p.Steps(step("expect", "", "text", text, "timeout_ms", 0)).Fails("expectation_failed").Has("nearest")
	}
	p.Steps(step("expect", "", "text", "incompl"), step("expect", "", "text", "保存"), step("expect", "", "text", "More", "exact", true)).
		OK()
	p.Act("click", `button "Don't save"`).Has("a partial match")
	p.Steps(step("click", `button "Don't save"`, "exact", true)).Fails("not_found").Has("save changes")
	p.Act("click", `link "More"`, "nth", -1).Has("#b")
	p.Act("click", `link "More"`, "nth", 0).Has("#a")
	p.Steps(step("click", `link "More"`, "nth", 2)).Fails("not_found").Has("2 matches")
}

// A list of three reused rows. It logs each click with the record that its row showed.
const virtualList = `<div id=pane style="height: 90px; overflow: auto"><div style="height: 3000px"><div id=rows style="position: sticky; top: 0"></div></div></div>
<button id=next>Next</button><div id=veil hidden style="position: fixed; inset: 0"></div><script>
	let page = 0; const log = [];
	const build = () => { rows.innerHTML = '<div style="height: 30px"><b></b> <button>Remove</button></div>'.repeat(3); paint() };
	const paint = () => [...rows.children].forEach((row, i) => row.firstChild.textContent = "Order " + (page * 100 + Math.floor(pane.scrollTop / 30) + i));
	pane.onscroll = paint; next.onclick = () => { page++; paint() };
	rows.addEventListener("click", (event) => event.target.matches("button") && log.push(event.target.previousElementSibling.textContent));
	build()</script>`

func TestAClickByRefReachesItsRecordOnceOrNotAtAll(t *testing.T) {
	p, random := show(t, virtualList), rand.New(rand.NewPCG(18, 1))
	outcomes := map[string]int{}
	for range 30 {
		p.Eval(`clearInterval(window.churn); veil.hidden = true; log.length = 0`)
		lines := strings.Split(p.Do("snapshot", fields{"find": "Remove"}).Text, "\n")
		row := random.IntN(3)
		record := p.Eval(fmt.Sprintf("rows.children[%d].firstChild.textContent", row))
		switch random.IntN(6) {
		case 0:
			p.Eval(
				fmt.Sprintf(
					"pane.scrollTop += %d; new Promise((done) => requestAnimationFrame(() => setTimeout(done)))",
					30*(1+random.IntN(5)),
				),
			)
		case 1:
			p.Eval("build()")
		case 2:
			p.Eval("window.churn = setInterval(build, 50)")
		case 3:
			p.Eval("veil.hidden = false")
		}
		steps := []fields{step("click", lines[len(lines)-3+row])}
		if random.IntN(5) == 0 {
			steps = append([]fields{step("click", "#next")}, steps...)
		}
		reply, want := p.Steps(steps...), "[]"
		if reply.Code == "" {
			want = "[" + record + "]"
		}
		outcomes[reply.Code]++
		if got := p.Eval("log"); got != want {
			t.Fatalf("the page got %s, not %s, after:\n%s", got, want, reply.Text)
		}
	}
	if outcomes[""] == 0 || outcomes["stale_ref"] == 0 {
		t.Fatalf("the outcomes were %v", outcomes)
	}
}

func TestACountInARowDoesNotMakeItsRefStale(t *testing.T) {
	p := show(
		t,
		strings.Repeat(
			`<div><b>0</b> <button onclick="this.previousElementSibling.textContent++">Add</button></div>`,
			2,
		),
	)
	add := step("click", "e1")
	p.Steps(add, add, add).OK().Has(`"3"`)
}

func TestAPressWithNoClickIsAFailure(t *testing.T) {
	p := show(
		t,
		`<p id=holder onmousedown="innerHTML = innerHTML"><button>Send</button></p><p onmousedown="style.marginTop = '200px'"><button>Pay</button></p>
		<p onmousedown="this.remove()"><button>Choose</button></p>`,
	)
	p.Steps(step("click", `button "Send"`)).Fails("not_actionable").Has("replaced it")
	p.Steps(step("click", `button "Pay"`)).Fails("not_actionable").Has("moved away")
	p.Act("click", `button "Choose"`)
}

func TestAClickWaitsOutAViewTransition(t *testing.T) {
	p := show(t, `<style>::view-transition-group(*) { animation-duration: 1.5s }</style>
		<button onclick="document.startViewTransition(() => go.hidden = false)">Begin</button><button id=go hidden onclick="this.after('Gone')">Go</button>`)
	p.Act("click", `button "Begin"`)
	p.Act("click", "#go").Has("Gone")
}

func TestWhatAPersonSeesIsShown(t *testing.T) {
	p := show(t, `<pre>a:
  <b>b</b></pre><button><i class="bi bi-gear"></i></button><svg width=99 height=99 onclick="firstChild.setAttribute('r', 40)"><circle /></svg>
		<canvas onclick="getContext('2d').fillRect(0, 0, 30, 30)"></canvas>
		<img usemap=#m width=99 height=99 alt=Map src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><map name=m><area shape=circle coords=80,80,9 href=#east alt=East></map>`)
	p.First.Has(`"a:\n  b"`, `[icon="gear"]`, `link "East"`)
	p.Do("read", nil).Has("a:\n  b")
	p.Act("click", "svg").Has("drawn in the svg at")
	p.Act("click", "canvas").Has("drawn in the canvas at")
	p.Act("click", `link "East"`).Has("#east")
	p.Do("snapshot", fields{"interactive": true, "boxes": true}).Has("[box=8,").Lacks("a:")

	p = show(
		t,
		`<dialog id=d><button onclick="note.showPopover()">Send</button></dialog><p id=note popover=manual style="margin: 0">Not sent</p><script>d.showModal()</script>`,
	)
	p.Act("click", "button").Has("Not sent")
	p = show(
		t,
		`<body style="pointer-events: none"><h1 style="position: fixed">Behind</h1><div role=dialog aria-modal=true style="position: fixed; inset: 50px; pointer-events: auto">Share</div>
		<div style="position: fixed; top: 90px; left: 90px"><button>Editor</button></div>`,
	)
	p.First.Has("Editor").Lacks("Behind")
	p.Steps(step("click", "button")).Fails("not_actionable").Has("inherited pointer-events")
}

func TestTheOptionsOfAListBoxAreText(t *testing.T) {
	p := show(
		t,
		`<select id=chosen multiple><option>Can view<option hidden>Can add</select><select id=size><option>Small<option selected>Large</select>`,
	)
	p.Steps(step("expect", "#chosen", "text", "Can view"), step("expect", "#size", "text", "Large", "exact", true)).OK()
	p.Steps(step("expect", "", "text", "Can add", "gone", true), step("expect", "", "text", "Small", "gone", true)).OK()
	p.Steps(step("expect", "", "text", "Can view", "gone", true, "timeout_ms", 0)).Fails("expectation_failed")
}

func TestAPasswordThatIsAWordIsNotGivenAway(t *testing.T) {
	p := show(
		t,
		`<h1>Your secret garden</h1><input type=password oninput="nextSibling.textContent = 'Got ' + value"><p></p>`,
	)
	p.Act("type", "input", "text", "garden").Has("Got (hidden)")
	p.Do("snapshot", nil).Has("Your secret garden").Lacks("Got garden")
	p.Do("read", nil).Has("Your secret garden").Lacks("Got garden")
}

func TestARowThatIsReusedGetsNewRefs(t *testing.T) {
	p := show(t, virtualList)
	first := p.Ref(`button "Remove"`)
	p.Act("scroll", "#pane", "direction", "down", "amount", 300).Has("Order 10")
	p.Steps(step("click", first)).Fails("stale_ref")
	p.Act("click", `button "Remove"`, "nth", 0)
	p.Act("scroll", "#pane", "direction", "up", "amount", 300)
	p.Act("click", first).Has("healed")
	p.Holds("log", `["Order 10","Order 0"]`)
}
