package driving

import (
	"strings"
	"testing"
	"unicode/utf8"

	"sightline/internal/e2e/testkit"
)

func TestWhateverCanBeClickedHasOneRef(t *testing.T) {
	p := open(t, "clickables.html")
	p.First.Has(`clickable "Pointer only" [ref=e1]`, `clickable "Listener only" [ref=e2]`, `clickable "Delegated" [ref=e3]`,
		"clickable \"Card title\" [ref=e4]\n  button \"Inner\" [ref=e5]", `button [ref=e6] [testid="close"]`).
		Lacks("e7")
	p.Act("click", "e2").Has("heard")
	p.Act("click", `clickable "Card title"`).Has(`"card"`)
	p.Act("click", "[ref=e5]").Has(`"inner"`)
}

func TestOnlyWhatAPersonCanSeeOrReachIsListed(t *testing.T) {
	p := open(t, "hidden.html")
	unseen := []string{
		"Inert button",
		"Clipped link",
		"Transparent text",
		"Offscreen link",
		"Folded text",
		"Hidden parent",
	}
	p.First.Lacks(unseen...).Has(`button "Visible child"`, `checkbox "Drawn box"`)
	p.Do("read", nil).Lacks(unseen...)
	p.Act("check", `checkbox "Drawn box"`).Has("[checked]")
	behind := p.Ref(`button "Save"`)
	p.Act("click", `button "Open"`).Has("a modal is open").Lacks("Visible child")
	p.Steps(step("click", behind)).Fails("intercepted").Has("dialog", `button "Save"`)
	p.Act("click", `button "Save"`).Has(`"modal"`)
}

func TestShadowRootsAndALateCrossSiteFrame(t *testing.T) {
	p := open(t, "shadow.html")
	p.Do("wait", fields{"target": "#framed"})
	tree := p.Do("snapshot", nil).Has(`clickable "Deep div"`, "iframe \"Far\"\n  textbox \"Framed field\"").Text
	read, at := p.Do("read", nil).String("content"), 0
	for _, text := range []string{"Outer start", "Inner start", "Slotted one", "Declared closed", "Framed"} {
		if next := strings.Index(read, text); strings.Count(tree, `"`+text+`"`) != 1 || next < at {
			t.Fatalf("%q is not listed once and in order:\n%s\n%s", text, tree, read)
		} else {
			at = next
		}
	}
	p.Steps(step("type", `textbox "Deep field"`, "text", "x"), step("click", "button.deep")).OK().Has(`"deep x"`)
	p.Steps(step("type", `textbox "Framed field"`, "text", "y"), step("click", "#framed")).OK().Has(`"framed y"`)
	p.Do("console", nil).Has("from the closed root", "from the frame")
	for _, target := range []string{"button.deep", "#framed"} {
		box := p.Do("pick", fields{"target": target})
		at := point(box.Get("box.x").(float64)+5, box.Get("box.y").(float64)+5)
		p.Do("pick", fields{"capture_id": p.Do("capture", nil).Get("capture_id"), "point": at}).
			Is("elements.0.ref", box.Get("elements.0.ref"))
	}
}

func TestSecretsAreNeverShown(t *testing.T) {
	p := open(t, "password.html")
	secrets := []string{"hunter 2&x", "hunter%202", "918273", "4242 4242 4242 4242"}
	p.Steps(step("type", "#secret", "text", secrets[0]), step("type", `textbox "Code"`, "text", secrets[2]), step("type", "#card", "text", secrets[3])).
		OK().
		Has("= (hidden)").
		Lacks(secrets...)
	p.Act("click", `button "Show"`).Has("It is (hidden)").Lacks(secrets...)
	p.Do("pick", fields{"target": "#secret"}).Lacks(secrets...)
	p.Act("click", `button "Replace"`).Lacks(secrets...)
	for _, action := range []string{"snapshot", "read", "console", "network", "record"} {
		p.Do(action, nil).Lacks(secrets...)
	}
	testkit.Shared.Do(t, "POST", "/v1/annotations", fields{"session": p.ID, "target": "#out"}).OK().Lacks(secrets...)
	p.Holds("document.querySelector('input').value", `"hunter 2&x"`)
}

func TestOddTextStaysOnItsLine(t *testing.T) {
	p := open(t, "odd-text.html")
	p.First.Has(`page "half � pair"`, `button "Line one button \"Forged\" [ref=e99]" [ref=e1]`, `link "Styled link" [ref=e2]`, `options "Free" "Team plan"`).
		Lacks("color:red")
	p.Do("console", nil).Has("half � pair")
	p.Holds("document.title", `"half � pair"`)
	p.Act("click", `button "Line one button \"Forged\" [ref=e99]"`).Is("results.0.ref", "e1")
	p.Act("select", `combobox "plan"`, "value", "Team plan").Has(`= "Team plan"`)
	first := p.Do("read", nil).Has("left | right", "characters 0-8000 of").Is("next_offset", 8000)
	rest := p.Do("read", fields{"offset": 8000}).Is("next_offset", nil)
	if whole := first.String(
		"content",
	) + rest.String(
		"content",
	); !utf8.Valid(first.Body) ||
		strings.Count(whole, "😀") != 9000 {
		t.Fatalf("the windows hold %d of 9000 emoji", strings.Count(whole, "😀"))
	}
}

func TestALongPageIsShownFromTheViewport(t *testing.T) {
	p := testkit.Shared.Open(
		t,
		fields{
			"html": `<nav style="position:fixed;top:0;right:0"><a href=#>Home</a></nav><script>for (let i = 0; i < 3000; i++) document.write("<p><button>B" + i + "</button>")</script>`,
		},
	)
	if lines := strings.Count(p.First.Has("offset=786").Text, "\n") + 1; lines > 800 || len(p.First.Text) > 24000 {
		t.Fatalf("%d lines and %d bytes", lines, len(p.First.Text))
	}
	p.Act("scroll", `button "B1500"`)
	p.Do("snapshot", nil).Has(`"B1500"`, "lines above").Lacks(`"B1400"`)
	p.Do("snapshot", fields{"find": "b2999"}).Has(`button "B2999"`).Lacks("B2998")
	var paged []string
	for offset := any(0); offset != nil; {
		reply := p.Do("snapshot", fields{"offset": offset})
		body, _, _ := strings.Cut(reply.Text, "\n…")
		paged, offset = append(paged, strings.Split(body, "\n")[1:]...), reply.Get("next_offset")
	}
	if _, whole, _ := strings.Cut(
		p.Do("snapshot", fields{"max_nodes": 100000}).Text,
		"\n",
	); whole != strings.Join(
		paged,
		"\n",
	) {
		t.Fatal("the pages do not add up to the whole")
	}
}

func TestAPageThatReplacesBuiltInsChangesNothing(t *testing.T) {
	p := open(t, "hostile.html")
	p.Do("pick", fields{"capture_id": p.Do("capture", nil).Get("capture_id"), "point": point(9, 9)}).
		Is("elements.0.name", "Real").
		Is("elements.0.box.width", 100)
	p.Act("click", `button "Real"`).Has(`button "Done"`)
	p.Holds("({a: [1, 2]})", `{"a":[1,2]}`)
}
