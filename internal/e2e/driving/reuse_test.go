package driving

import (
	"net/http"
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestARefInALongListKeepsToItsRecord(t *testing.T) {
	p := testkit.Shared.Open(t, fields{"html": `<h1>Count</h1><p id=said></p><ul id=list></ul><script>
		const row = (n) => "<li><b>Order " + n + "</b> <i>due " + n * 7 + "</i> <button>Pay</button></li>";
		list.innerHTML = Array.from({ length: 100 }, (_, n) => row(n)).join("");
		document.onclick = ({ target }) => { said.textContent = "Paid " + target.parentNode.firstChild.textContent };
		</script>`})
	p.First.Has(`button "Pay" [ref=e3]`)
	p.Act("click", "e2").Has(`+ text "Paid Order 1"`)
	// The rows are reused from here on, under a heading that is not.
	p.Eval(`document.querySelector("h1").append(" again")`)
	p.Act("click", "e3").Has(`- text "Paid Order 1"`, `+ text "Paid Order 2"`).Lacks("+ heading")
	p.Eval(`list.children[3].outerHTML = row(3)`)
	p.Act("click", "e4").Has("healed", `+ text "Paid Order 3"`)
	p.Eval(`const [name, due] = list.children[4].children; name.textContent = "Invoice"; due.textContent = "overdue"`)
	p.Steps(step("click", "e5")).Fails("stale_ref")
}

func TestASecretIsHiddenInLinesThatWereDrawnBefore(t *testing.T) {
	p := testkit.Shared.Open(
		t,
		fields{
			"html": `<input type=password><button>Go</button><p>Key: s3cret-key</p>` + strings.Repeat(
				"<p>More</p>",
				250,
			),
		},
	)
	p.Act("click", "e2").Has("no change")
	p.Act("type", "e1", "text", "s3cret-key")
	p.Do("snapshot", fields{"max_nodes": 2000}).Has(`"Key: (hidden)"`).Lacks("s3cret")
}

func TestReadGoesOnInTheSameTextUntilThePageChanges(t *testing.T) {
	edits := make(chan string)
	site := testkit.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/edit" {
			_, _ = w.Write(
				[]byte(
					`<!doctype html><style>:checked ~ #end { display: none }</style><input type=checkbox id=box>` + strings.Repeat(
						"<p>word",
						4000,
					) + `<p id=end>The <b>very</b> end</p>
				<script>async function follow() { for (;;) eval(await (await fetch("/edit")).text()) }</script>`,
				),
			)
			return
		}
		select {
		case edit := <-edits:
			_, _ = w.Write([]byte(edit))
		case <-r.Context().Done():
		}
	}))
	// The page edits itself, so that no step gives the change away. It asks again once it has.
	edit := func(script string) { edits <- script; edits <- "" }
	p := testkit.Shared.Open(t, fields{"url": site})
	p.Eval("void follow()")
	rest := fields{"offset": 16_000}
	p.Do("read", nil).Has("offset=8000")
	p.Do("read", fields{"offset": 8000}).Has("offset=16000")
	p.Do("read", rest).Has("The very end")

	for _, change := range [][2]string{
		{`end.append(" now")`, "The very end now"},
		{`document.styleSheets[0].insertRule("#end b { display: none }")`, "The end now"},
	} {
		p.Do("read", nil)
		edit(change[0])
		p.Do("read", rest).Has(change[1])
	}
	p.Do("read", nil)
	p.Eval(`document.styleSheets[0].cssRules[0].style.display = "inline"`)
	p.Do("read", rest).Has("The very end now")

	// Only a walk shows this change, and only a read from the start makes one.
	p.Do("read", nil)
	edit(`box.checked = true`)
	p.Do("read", fields{"offset": 8000}).Has("of 20016")
	p.Do("read", nil).Has("of 19999")
}
