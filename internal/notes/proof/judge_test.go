package proof

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/notes/annotation"
	"sightline/internal/page/compare"
	"sightline/internal/page/drive"
	"sightline/internal/page/picture"
	"sightline/internal/page/source"
	"sightline/internal/session"
	"sightline/pick"
	"sightline/snapshot"
)

// paragraph is an element that is written on a line of index.html.
func paragraph(text string, line int) pick.Element {
	at := &source.Location{Site: source.Site{File: "index.html", Line: line}}
	return pick.Element{Outline: pick.Outline{Tag: "p", Selector: "p"}, Text: text, Source: at}
}

func noteOn(element pick.Element) *annotation.Annotation {
	note := &annotation.Annotation{Pick: pick.Pick{Kind: pick.KindElement, Elements: []pick.Element{element}}}
	note.Revisit.Written = &annotation.SourceMark{File: "index.html", Line: element.Source.Line}
	return note
}

func TestVerdicts(t *testing.T) {
	was := paragraph("Billing", 7)
	present := func(now pick.Element, changes ...compare.Change) observation {
		found := pick.Sightings{{Was: was, Finding: snapshot.Finding{Answer: snapshot.Found}}}
		return observation{sightings: found, found: found, now: []pick.Element{now}, isCompared: true, changes: changes}
	}
	absent := func(answer snapshot.Answer, changes ...compare.Change) observation {
		sightings := pick.Sightings{{Was: was, Finding: snapshot.Finding{Answer: answer}}}
		return observation{sightings: sightings, isCompared: true, changes: changes}
	}

	editedRule := compare.Change{Kind: "style", Property: "margin", Edited: true, OnSubject: true}
	otherWords := compare.Change{Kind: "text", From: "Billing", To: "Profile", OnSubject: true}
	otherTab := compare.Change{Kind: "attribute", Property: "aria-selected", From: "true", To: "false"}
	unseenSteps, heldBack := slight("unseen steps"), strong("a write")
	rewritten, deleted := sourceEdit{rewritten: true}, sourceEdit{rewritten: true, deleted: true}
	const changed, unchanged, notChecked = annotation.Changed, annotation.Unchanged, annotation.NotChecked

	cases := []struct {
		name    string
		verdict verdict
		want    string
	}{
		{"no change", verdict{seen: present(was)}, unchanged},
		{"a change elsewhere", verdict{seen: present(was, otherTab)}, unchanged},
		{"other words", verdict{seen: present(paragraph("Profile", 7), otherWords)}, changed},
		{
			"other words on a page that is otherwise as it was",
			verdict{seen: present(paragraph("Profile", 7), otherWords), doubt: unseenSteps},
			changed,
		},
		{
			"the next tab's paragraph",
			verdict{seen: present(paragraph("Profile", 6), otherWords, otherTab), doubt: unseenSteps, edit: rewritten},
			notChecked,
		},
		{
			"words that a write would have changed",
			verdict{seen: present(paragraph("Profile", 7), otherWords), doubt: heldBack},
			notChecked,
		},
		{
			"words that were rewritten in the source",
			verdict{seen: present(paragraph("Profile", 7), otherWords), doubt: heldBack, edit: rewritten},
			changed,
		},
		{
			"an edited rule, whatever the state",
			verdict{seen: present(was, editedRule, otherTab), doubt: heldBack},
			changed,
		},
		{"gone with no edit", verdict{seen: absent(snapshot.Gone)}, notChecked},
		{"gone with its line rewritten", verdict{seen: absent(snapshot.Gone), edit: rewritten}, notChecked},
		{"gone with its tag deleted", verdict{seen: absent(snapshot.Gone), edit: deleted}, changed},
		{"gone behind a write", verdict{seen: absent(snapshot.Gone), edit: deleted, doubt: heldBack}, notChecked},
		{
			"gone with the dialog around it",
			verdict{
				seen:  absent(snapshot.Gone, compare.Change{Kind: "removed", Selector: "dialog#box"}),
				edit:  deleted,
				doubt: unseenSteps,
			},
			notChecked,
		},
		{
			"gone alone, after steps that nobody saw",
			verdict{
				seen:  absent(snapshot.Gone, compare.Change{Kind: "removed", Selector: "p.lead"}),
				edit:  deleted,
				doubt: unseenSteps,
			},
			changed,
		},
		{"perhaps there", verdict{seen: absent(snapshot.Unsure), edit: deleted}, notChecked},
		{"hidden by an edited rule", verdict{seen: absent(snapshot.Gone, editedRule)}, changed},
	}
	for _, c := range cases {
		c.verdict.note = noteOn(was)
		outcome := c.verdict.result().Outcome
		if outcome.State != c.want || (outcome.Reason != "") != (c.want == notChecked) {
			t.Errorf("%s: want %s, got %+v", c.name, c.want, outcome)
		}
	}

	withoutRecord := verdict{note: noteOn(was), seen: present(was)}
	withoutRecord.seen.isCompared = false
	if outcome := withoutRecord.result().Outcome; outcome.State != notChecked {
		t.Errorf("with nothing to compare with, got %+v", outcome)
	}
}

func TestWhatAFileShowsOfAnEdit(t *testing.T) {
	mark := markLine("index.html", "<h1>Shop</h1>\n  <p>Sale</p>\n", 2, "p")
	for text, want := range map[string]sourceEdit{
		"<nav></nav>\n<h1>Shop</h1>\n<p>Sale</p>": {},
		"<h1>Shop</h1>\n<p class=big>Sale</p>":    {rewritten: true},
		"<h1>Shop</h1>\n":                         {rewritten: true, deleted: true},
	} {
		if got := editOf(mark, text); got != want {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestWordsThatWereReplacedInTheFile(t *testing.T) {
	mark := markWords("tabs.js", "tabs(\n'Billing',\n'Profile',\n)", "Billing")
	cases := []struct {
		name, text, shown string
		want              bool
	}{
		{"replaced", "tabs(\n'Invoices',\n'Profile',\n)", "Invoices", true},
		{"replaced, but the page shows the next", "tabs(\n'Invoices',\n'Profile',\n)", "Profile", false},
		{"deleted, so the next has moved up", "tabs(\n'Profile',\n)", "Profile", false},
		{"swapped", "tabs(\n'Profile',\n'Billing',\n)", "Profile", false},
		{"not edited", "tabs(\n'Billing',\n'Profile',\n)", "Billing", false},
	}
	for _, c := range cases {
		if got := isRewordedIn(c.text, mark, "Billing", c.shown); got != c.want {
			t.Errorf("%s gives %v", c.name, got)
		}
	}
}

func TestAnInnerTagsRemovalIsNoDeletion(t *testing.T) {
	for _, tag := range []string{"span", "button"} {
		mark := markLine("index.html", "<span>On <span>sale</span></span>", 1, tag)
		if editOf(mark, "<span>On sale</span>").deleted || !editOf(mark, "").deleted {
			t.Errorf("the mark of a %s is %+v", tag, mark)
		}
	}
}

func TestAStepWithASecretAnywhereIsNotRepeated(t *testing.T) {
	typing := func(text string) jsontext.Value {
		return jsontext.Value(`{"action":"type","target":"#key","text":"` + text + `"}`)
	}
	if _, isRepeatable := decodeStep(typing("Bearer ${TOKEN}")); isRepeatable {
		t.Error("a variable would be typed as it is")
	}
	for written, want := range map[string]string{"Hi $${name}": "Hi ${name}", "${1}": "${1}"} {
		step, isRepeatable := decodeStep(typing(written))
		if !isRepeatable || *step.Action.(*drive.TypeStep).Text != want {
			t.Errorf("%s gives %+v", written, step.Action)
		}
	}
}

func TestAZoomedBorderIsNoChange(t *testing.T) {
	cases := []struct {
		ratio    float64
		from, to string
		want     bool
	}{
		{0.8, "1.25px", "1px", true},
		{0.8, "1.25px", "3px", false},
		{1.25, "0.8px 0px", "1px 0px", true},
		{1.25, "0.8px", "2px", false},
		{1, "1px", "2px", false},
	}
	for _, c := range cases {
		change := compare.Change{Kind: "style", Property: "border-width", From: c.from, To: c.to}
		if got := isRounding(change, annotation.Revisit{OwnTab: true, PixelRatio: c.ratio}); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestAClassOrATagIsAChangeButTheFocusIsNot(t *testing.T) {
	was, now := paragraph("Sale", 1), paragraph("Sale", 1)
	was.Attributes = map[string]string{"class": "p-2 is-focused"}
	now.Attributes = map[string]string{"class": "p-2"}
	if changes := untoldChanges(was, now, nil, true); len(changes) > 0 {
		t.Errorf("the focus gives %v", changes)
	}

	now.Tag = "h2"
	now.Attributes["class"] = "p-2 hover:underline"
	changes := untoldChanges(was, now, nil, true)
	if len(changes) != 2 || changes[0].To != "h2" || changes[1].To != "hover:underline" {
		t.Errorf("the edit gives %v", changes)
	}
}

func TestRoutes(t *testing.T) {
	open := jsontext.Value(`{"action":"click","target":"#open"}`)
	password := jsontext.Value(`{"action":"type","target":"#pin","text":"${PIN}"}`)
	note := &annotation.Annotation{Steps: []jsontext.Value{open}}
	note.Revisit = annotation.Revisit{Address: "http://app.test/ada", StepsKnown: true}

	routes := routesTo(note)
	if len(routes) != 2 || routes[0].doubt.reason != "" || !routes[1].doubt.isStrong || routes[1].steps != nil {
		t.Errorf("with known steps, the routes are %+v", routes)
	}

	note.Revisit.FirstAddress = "http://app.test/"
	note.Revisit.AllSteps = []jsontext.Value{password, open}
	long := routesTo(note)[1]
	if long.address != "http://app.test/" || len(long.steps) != 1 || !strings.Contains(long.doubt.reason, "secret") {
		t.Errorf("from the first address, the route is %+v", long)
	}
}

func TestAWriteToTheAppItselfIsAStrongDoubt(t *testing.T) {
	for address, want := range map[string]bool{
		"https://api.shop.example/orders": true,
		"https://statistics.test/event":   false,
	} {
		write := browser.Write{Method: "POST", URL: address}
		if got := doubtOfWrite(write, "https://www.shop.example/").isStrong; got != want {
			t.Errorf("%s gives %v", address, got)
		}
	}
}

func TestAnotherPictureInTheSameElement(t *testing.T) {
	filled := func(fill color.Color) *image.NRGBA {
		img := image.NewNRGBA(image.Rect(0, 0, 120, 120))
		draw.Draw(img, img.Rect, image.NewUniform(fill), image.Point{}, draw.Src)
		return img
	}
	note := noteOn(paragraph("", 1))
	red := picture.PNG(filled(color.NRGBA{R: 200, A: 255})).Data

	if looksDifferent(note, red, filled(color.NRGBA{R: 190, G: 8, A: 255})) {
		t.Error("what a JPEG does to a colour counts as a difference")
	}
	if !looksDifferent(note, red, filled(color.NRGBA{B: 200, A: 255})) {
		t.Error("blue passes for red")
	}
}

func TestOnlyTheNewestLoginsAreKept(t *testing.T) {
	half := &session.SavedLogin{Cookies: []browser.Cookie{{Value: strings.Repeat("x", maxPrivateBytes/2)}}}
	var table privateTable
	for _, id := range []string{"first", "second", "third"} {
		table.keep(private{noteID: id, login: half})
	}
	table.forget("second")

	if table.find("first").login != nil || table.find("second").login != nil || table.find("third").login == nil {
		t.Errorf("it holds %d notes", len(table.parts))
	}
}
