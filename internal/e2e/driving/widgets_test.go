package driving

import (
	"testing"

	"sightline/internal/e2e/testkit"
)

func TestSelectWorksDropdownsByTheirBehaviour(t *testing.T) {
	p := open(t, "dropdowns.html")

	p.Act("select", "#plain", "value", "Bern").Has(`= "Bern"`)
	p.Act("select", "#plain", "value", "bern").Has("unchanged")
	p.Act("select", "#hidden", "value", "Rome").Has(`= "Old Rome" (a partial match)`)
	p.Act("select", `combobox "Search"`, "value", "Berlin")
	p.Act("select", `combobox "Several"`, "value", []string{"Oslo", "Bern"})
	p.Act("select", `combobox "Several"`, "value", []string{"Bern", "Berlin"}).Has(`it shows "Oslo, Bern, Berlin"`)
	p.Act("select", `combobox "Eager"`, "value", "Bern").Has(`= "Bern"`)
	p.Act("select", `combobox "Short"`, "value", "Oslo").Has(`it shows "OSL"`)

	p.Holds("chosen", `{"plain":"Bern","hidden":"Old Rome","search":"Berlin","several":["Oslo","Bern","Berlin"]}`)
	p.Holds(`document.querySelectorAll(".list:not([hidden])").length`, "0")
}

func TestSelectFailsWhereTheChoiceDidNotTake(t *testing.T) {
	p := open(t, "dropdowns.html")
	for _, c := range []struct{ target, value, code, message string }{
		{`combobox "Deaf"`, "Bern", "not_actionable", "does not show it as chosen"},
		{`combobox "Wrong"`, "Bern", "not_actionable", `shows "Oslo"`},
		{`combobox "Unbacked"`, "Bern", "not_actionable", "the form field behind"},
		{"#plain", "Ber", "ambiguous", `"Bern", "Berlin"`},
		{"#plain", "Paris", "not_found", `it offers "Oslo"`},
		{`combobox "Search"`, "Paris", "not_found", `has no option "Paris"`},
		{`button "Delete"`, "Bern", "not_actionable", "is not a select"},
	} {
		p.Steps(step("select", c.target, "value", c.value)).Fails(c.code).Has(c.message)
	}

	p.Holds(
		`[chosen.plain, chosen.search, chosen.deleted, document.querySelector("#search input").value]`,
		`[null,null,null,""]`,
	)
}

func TestSelectTellsAChoiceFromTextThatIsLikeIt(t *testing.T) {
	p := open(t, "dropdowns.html")

	p.Steps(step("select", "#comma", "value", "dc")).Fails("not_found")
	p.Steps(step("select", "#twins", "value", "Ada")).Fails("ambiguous").Has("2 options called")
	p.Act("select", "#comma", "value", "Washington")
	p.Act("select", "#sort", "value", "Price").Has(`it shows "Sort by price"`)
	p.Act("select", `listbox "Open"`, "value", "Milk")
	p.Holds("[chosen, milk.ariaSelected]", `[{"comma":"Washington"},"true"]`)
}

func TestRowsWithAnIndexAreNeitherLostNorMixed(t *testing.T) {
	p := show(t, `<div role=grid style="display: grid">
			<div role=row aria-rowindex=1 style="display: contents"><div role=gridcell>boxless</div></div>
			<div role=row><div role=gridcell>heading</div></div>
			<div role=row aria-rowindex=2>bare</div>
		</div>
		<div role=table>
			<div role=row aria-rowindex=1><div role=cell aria-colindex=1>a</div><div role=cell aria-colindex=2>b</div></div>
			<div role=row aria-rowindex=1><div role=cell aria-colindex=1>c</div><div role=cell aria-colindex=2>d</div></div>
		</div>`)
	p.Act("expect", "", "text", "boxless heading bare a b c d")
}

func TestSelectClosesAListThatSavesThenAndKeepsWhatIsChosen(t *testing.T) {
	p := open(t, "saved-on-close.html")

	p.Act("select", "#labels", "value", "Bug")
	p.Holds("saved", `"1"`)
	p.Act("select", "#labels", "value", []string{"Bug", "Feature"})
	p.Holds("saved", `"1,2"`)
}

func TestTypeWorksEditorsPartsAndSliders(t *testing.T) {
	p := open(t, "typed-widgets.html")

	p.Act("type", "iframe", "text", "Dear Ada").Lacks("not exactly")
	p.Holds("frames[0].document.body.innerText.trim()", `"Dear Ada"`)
	p.Act("type", `textbox "Draft"`, "text", "New")
	p.Act("type", `textbox "Draft"`, "text", "er", "append", true)
	p.Holds("draft.editContext.text", `"Newer"`)
	p.Act("type", `textbox "Comment"`, "text", "*not* bold, @ada").Has("People")

	p.Act("type", `group "Due"`, "text", "2027-04-11").Has(`"11 4 2027"`)
	p.Act("type", `spinbutton "Day"`, "text", "01022030").Has(`"01 2 2030"`)
	p.Steps(step("type", `spinbutton "Month"`, "text", "13")).Fails("not_actionable").Has("refused the text")

	p.Act("type", `slider "Level"`, "text", "30").Lacks("not exactly")
	p.Act("type", `slider "Level"`, "text", "81").Has(`it now holds "80"`)
	p.Act("press", `slider "Level"`, "key", "ArrowLeft", "count", 3)
	p.Holds("level.ariaValueNow", `"65"`)
	p.Steps(step("type", `slider "Stuck"`, "text", "5")).Fails("not_actionable").Has("did not move")
}

func TestADragPausesForALiftAndSaysWhenNothingMoved(t *testing.T) {
	p := open(t, "lifted.html")
	p.Act("drag", "#held", "to", "#bin").Has("Dropped").Lacks("nothing moved")
	p.Act("drag", "#fixed", "to", "#bin").Has("nothing moved")
	p.Act("drag", "#swiped", "to", "#bin").Lacks("Swiped")

	phone := testkit.Shared.Open(t, fields{"url": testkit.Site(t) + "/lifted.html", "device": "Pixel 7"})
	phone.Act("drag", "#swiped", "to", "#bin").Has("Swiped")
	phone.Act("drag", "#card", "to", "#bin").Has("Binned")
}
