package driving

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

var refMark = regexp.MustCompile(` \[ref=e\d+\]`)

// wantLines checks that a reply has a text, apart from the numbers of its refs.
func wantLines(t *testing.T, reply testkit.Reply, want string) {
	t.Helper()
	if got := refMark.ReplaceAllString(reply.Text, "*"); !strings.Contains(got, want) {
		t.Errorf("want\n%s\nin\n%s", want, got)
	}
}

func TestTextThatStylesHideIsNotShown(t *testing.T) {
	hiding := []string{
		"transform: scale(0)", "scale: 0", "transform: scaleY(0)", "transform: rotateX(90deg)",
		"clip-path: inset(0 100% 0 0)", "clip-path: circle(0)", "clip-path: polygon(0 0, 100% 0, 100% 0, 0 0)",
		"position: relative; left: -9999px", "transform: translateX(-200vw)", "font-size: 0",
		"color: transparent", "text-indent: -9999px", "filter: opacity(0)",
		"transform: rotateY(180deg); backface-visibility: hidden",
	}
	showing := []string{
		"transform: scale(.5)", "clip-path: inset(2px)", "transform: rotateY(180deg)", "height: 0",
		"color: transparent; background: linear-gradient(red, blue) text",
	}
	var page strings.Builder
	var unseen []string
	for i, style := range hiding {
		unseen = append(unseen, fmt.Sprintf("Unseen %d.", i))
		fmt.Fprintf(&page, `<div style="%s"><p>%s</p></div>`, style, unseen[i])
	}
	var seen []string
	for i, style := range showing {
		seen = append(seen, fmt.Sprintf("Seen %d.", i))
		fmt.Fprintf(&page, `<div style="%s"><p>%s</p></div>`, style, seen[i])
	}
	page.WriteString(`<div style="overflow: hidden; width: 99px"><div style="display: flex; translate: -100%">
		<p style="min-width: 100%">First slide<p style="min-width: 100%">Second slide</div></div>`)
	unseen = append(unseen, "First slide")
	seen = append(seen, "Second slide")

	p := show(t, page.String())
	p.First.Has(seen...).Lacks(unseen...)
	p.Do("read", nil).Has(seen...).Lacks(unseen...)
	p.Steps(step("expect", "", "text", "Unseen", "timeout_ms", 0)).Fails("expectation_failed")
	p.Steps(step("expect", "text=Unseen", "gone", true), step("expect", "div:first-child > p:only-child", "gone", true)).
		OK()
}

func TestAFrameThatDoesNotAnswerIsNotTakenForEmpty(t *testing.T) {
	asked, release := make(chan struct{}), make(chan struct{})
	other := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hold" {
			close(asked)
			<-release
			return
		}
		// This gives the frame a process of its own, so that the page around it still answers.
		w.Header().Set("Document-Isolation-Policy", "isolate-and-credentialless")
		fmt.Fprint(w, `<!doctype html><p>Payment failed</p><script>
			onmessage = () => { const request = new XMLHttpRequest(); request.open("GET", "/hold", false); request.send() }
			</script>`)
	}))
	defer close(release)
	framed := strings.Replace(other, "127.0.0.1", "localhost", 1)
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><h1>Shop</h1><iframe title=Payment src=%q></iframe>`, framed)
	}))
	p := testkit.Shared.Open(t, fields{"url": site})
	p.Do("wait", fields{"text": "Payment failed"})
	p.Eval(`frames[0].postMessage("hold", "*")`)
	<-asked

	const unread = `the frame "Payment" could not be read`
	p.Do("snapshot", fields{"find": "failed"}).Has("no line that could be read", "incomplete: "+unread)
	p.Try("read", fields{"target": "text=Payment failed"}).Fails("timeout").Has(unread)
	p.Try("wait", fields{"text": "Payment failed", "gone": true, "timeout_ms": 0}).Fails("wait_timeout").Has(unread)
}

func TestFramesThatShowNothingAreRead(t *testing.T) {
	p := show(t, `<iframe></iframe><iframe sandbox srcdoc="<p>Boxed"></iframe><iframe src="javascript:''"></iframe>
		<iframe src="http://127.0.0.1:1/"></iframe>
		<iframe loading=lazy style="display: block; margin-top: 9000px" src="http://127.0.0.1:1/"></iframe>`)
	p.Do("read", nil).Has("Boxed").Lacks("incomplete")
	p.Do("snapshot", nil).Has("Boxed").Lacks("incomplete")
}

func TestARefInARowThatShowsAnotherRecordIsStale(t *testing.T) {
	rows := map[string]string{
		"a link in a table":  `<tr><td>%d<td class=name>%s<td><a href=#>Archive</a>`,
		"the row itself":     `<tr style="cursor: pointer" data-n=%d><td class=name>%s<td>Archive`,
		"an item's own link": `<li data-n=%d><a href=# class=name>%s</a></li>`,
		"a card":             `<div><div><b>%d</b><h2 class=name>%s</h2></div><p><button>Archive</button></div>`,
	}
	for name, row := range rows {
		t.Run(name, func(t *testing.T) {
			list := fmt.Sprintf(row, 1, "Oak") + fmt.Sprintf(row, 2, "Elm")
			if strings.HasPrefix(row, "<tr") {
				list = "<table>" + list + "</table>"
			}
			p := show(
				t,
				`<button onclick="turn()">Older</button><main onclick="window.acted = true">`+list+`</main><script>
				const turn = () => document.querySelectorAll(".name").forEach((name, i) => name.firstChild.data = ["Fir", "Yew"][i])
				</script>`,
			)
			first := refMark.FindAllString(p.Do("snapshot", fields{"target": "main"}).Text, -1)
			p.Act("click", "e1")
			for _, ref := range first[len(first)-2:] {
				p.Steps(step("click", ref)).Fails("stale_ref")
			}
			p.Holds("window.acted ?? false", "false")
		})
	}
}

func TestTheSnapshotHasTheOrderThatIsSeen(t *testing.T) {
	half := func(left int, cells ...string) string {
		var rows strings.Builder
		for _, index := range []int{2, 0, 1} {
			const row = `<div role=row aria-rowindex=%d style="position: absolute; top: %dpx; left: %dpx">%s</div>`
			fmt.Fprintf(&rows, row, index+1, 20*index, left, cells[index])
		}
		return "<div role=rowgroup>" + rows.String() + "</div>"
	}
	const remove = `<span role=cell><button onclick="window.removed = this.closest('[role=row]').ariaRowIndex">Delete</button></span>`
	p := show(t, `<div role=table aria-rowcount=500 style="position: relative; height: 70px">`+
		half(0, "<span role=cell>Ada</span>", "<span role=cell>Bob</span>", "<span role=cell>Cara</span>")+
		half(90, remove, remove, remove)+`</div>
		<div style="display: flex; flex-direction: column-reverse"><p>Newer<p>Older</div>
		<div style="display: flex"><p style="order: 1">Right<p>Left</div>
		<div style="position: relative; height: 70px; overflow: auto"><style>.i { position: absolute }</style>
		<div class=i style="top: 40px">Three</div><div class=i>One</div><div class=i style="top: 20px">Two</div></div>`)

	wantLines(t, p.First, `table [3 of 500 rows]
  row "Ada" | button "Delete"*
  row "Bob" | button "Delete"*
  row "Cara" | button "Delete"*
text "Older"`)
	p.Do("read", nil).Has("Ada Delete Bob Delete Cara Delete Older Newer Left Right One Two Three")
	p.Act("click", `button "Delete"`, "within", `row "Bob"`)
	p.Holds("removed", `"2"`)
}

func TestWhatStylesDrawAndTooltipsSayIsShown(t *testing.T) {
	p := show(t, `<style>
		[data-mark]::before { content: attr(data-mark) } .icon::before { content: "\e900" }
		.price::before { content: "$" } li::after { content: "›" }
		[data-tip]::after { content: attr(data-tip); opacity: 0 }
		</style>
		<table><tr><td data-mark=7><td><span data-mark=-></span><td>allow = False</table>
		<p class=price data-tip="Unseen tip">12</p><ul><li>Crumb</ul>
		<button title="Previous week"><span class=icon role=img></span></button>
		<a href=#><i class=icon title="Settings"></i></a> <button title="Close">×</button>
		<i class=icon title="Build failed"></i>`)
	wantLines(t, p.First, `row "7" | "-" | "allow = False"
text "$12"
text "Crumb"
button "Previous week"*
link "Settings"*
button "×"* [title="Close"]
img "Build failed"`)
	p.Do("read", nil).Has("7 | - | allow = False $12 Crumb").Lacks("Unseen tip")
	p.Act("hover", `button "Close"`)
}

func TestEachOptionAndEventHasARef(t *testing.T) {
	p := show(
		t,
		`<div onmousedown="" id=list><div style="cursor: pointer">Oslo</div><div style="cursor: pointer">Rome</div></div>
		<div style="cursor: pointer"><div class=choice>Red</div><div class=choice>Green</div><div class=choice>Blue</div></div>
		<table role=grid><tr><td>3<a><div>Dentist</div></a><div style="cursor: pointer">Lunch</div></table>
		<script>list.addEventListener("mousedown", () => {})</script>`,
	)
	wantLines(t, p.First, `clickable "Oslo"*
clickable "Rome"*
clickable "Red"*
clickable "Green"*
clickable "Blue"*
grid
  row gridcell "3"* clickable "Dentist"* clickable "Lunch"*`)
}

func TestAControlThatShowsOnHoverSaysSo(t *testing.T) {
	p := show(t, `<style>
		.far { position: relative; left: -9999em } p:hover .far { position: static }
		.clear { opacity: 0 } p:hover > .clear { opacity: 1 }
		p:not(:hover) .unseen { visibility: hidden }
		.none { display: none; p:hover & { display: inline } }
		</style><h1>Posts</h1>
		<p>One <span class=far><a href=#trash>Trash</a></span><p>Two <button class=clear>Edit</button>
		<p>Three <span class=unseen><button>Pin</button></span><p>Four <button class=none>Share</button>
		<button style="display: none">Never</button>`)
	for _, control := range []string{`link "Trash"`, `button "Edit"`, `button "Pin"`, `button "Share"`} {
		wantLines(t, p.First, control+"* [on hover]")
	}
	p.First.Lacks("Never")
	p.Steps(step("expect", `link "Trash"`, "gone", true), step("expect", "", "text", "Trash", "gone", true)).OK()

	failed := p.Steps(step("click", `link "Trash"`)).Fails("not_actionable").Has("hover")
	holders := refMark.FindAllString(failed.Text, 2)
	p.Act("hover", holders[len(holders)-1])
	p.Act("click", `link "Trash"`).Has("#trash")
}

func TestAnEditorShowsItsSelectionAndFormatting(t *testing.T) {
	p := show(t, `<div contenteditable aria-label=Body id=editor>Plain <i id=word>slanted</i> words</div>`)
	p.Eval(`editor.focus(); getSelection().selectAllChildren(word)`)
	p.Do("snapshot", nil).Has(`= "Plain slanted words" [selection="slanted"] [format=italic]`)
	p.Act("press", "", "key", "ControlOrMeta+b").Has(`[selection="slanted"] [format=bold,italic]`)
	p.Act("press", "", "key", "ControlOrMeta+a").Has(`[selection="Plain slanted words"]`)
}

func TestAChangeOfLookIsAChange(t *testing.T) {
	p := show(
		t,
		`<style>.on { background: red } .focus-ring { outline: solid } i { display: block; height: 9px; background: red }</style>
		<button onclick="this.className = 'on'">Class</button>
		<button onclick="document.body.style.color = 'red'">Style</button>
		<button onclick="dots.innerHTML = '<i></i>'">Dot</button>
		<button onclick="this.className = 'focus-ring unstyled'; dots.innerHTML = dots.innerHTML">Nothing</button>
		<div id=dots></div>`,
	)
	p.Act("click", "e1").Has(`the look of button "Class" [ref=e1] changed`).Is("changed", true)
	p.Act("click", "e1").Has("no change")
	p.Act("click", "e2").Has("the look of body changed")
	p.Act("click", "e3").Has("the look of div changed")
	p.Act("click", "e4").Has("no change").Is("changed", false)
}
