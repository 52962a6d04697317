package driving

import (
	"strings"
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestASnapshotKeepsNothingThatHasChanged(t *testing.T) {
	p := testkit.Shared.Open(t, fields{"html": `<style></style><label for=a>Old label</label><input id=a><input id=b>
		<p>Fading</p><button>Save</button><div id=box>In front</div>`})
	p.First.Has(`textbox "Old label" [ref=e1]`, "Fading", `button "Save"`)
	// A rule that is added this way is no change to the DOM.
	p.Eval(
		`["p { opacity: 0 }", "button::before { content: 'Auto' }"].map((rule) => document.styleSheets[0].insertRule(rule))`,
	)
	p.Do("snapshot", nil).Has(`button "AutoSave"`).Lacks("Fading")
	p.Eval(`document.querySelector("label").htmlFor = "b"`)
	p.Do("snapshot", nil).Has("textbox [ref=e1]", `textbox "Old label" [ref=e2]`)
	p.Eval(`Object.assign(box, { role: "dialog", ariaModal: "true" }).id`)
	p.Do("snapshot", nil).Has("a modal is open", "In front").Lacks("Save")
}

func TestTextThatABoxCutsOffIsLeftOutAfterAnyNumberOfWords(t *testing.T) {
	words := strings.Repeat("<b>word</b> ", 8)
	testkit.Shared.Open(t, fields{
		"html": `<style>div { overflow: hidden; width: 600px; line-height: 20px }</style>
		<div>` + words + `<a href=#>Fits</a> <a href=# style="position: relative; left: -900px">Shifted</a></div>
		<div style="height: 20px">` + words + `<br><br><a href=#>Below</a></div>
		<div style="white-space: nowrap">` + words + `<a href=# style="margin-left: 900px">Beside</a></div>
		<div>` + words + `<a href=# style="margin-left: -900px">Pulled</a></div>
		<div>` + words + `<p style="text-indent: -900px"><a href=#>Indented</a></div>
		<div dir=rtl style="white-space: nowrap">` + words + `<a href=# style="margin-right: 900px">שמאל</a></div>
		<div style="overflow: auto hidden; height: 20px">` + words + `<br><br><a href=#>Under</a></div>
		<div style="overflow: auto hidden"><p style="margin: -40px 0 0"><a href=#>Over</a><br><br>` + words + `</div>
		<div style="overflow: auto hidden; white-space: nowrap">` + words + `<a href=# style="margin-left: 900px">Scrolled to</a></div>`,
	}).First.Has(`link "Fits"`, `link "Scrolled to"`).Lacks("Shifted", "Below", "Beside", "Pulled", "Indented", "Under", "Over", "שמאל")
}
