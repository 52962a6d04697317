package driving

import (
	"strings"
	"testing"
)

func TestKeysReachWhateverListens(t *testing.T) {
	p := show(
		t,
		`<input id=a><p id=seen></p><div oninput="event.target.nextSibling?.focus()"><input id=b maxlength=1><input maxlength=1><input id=last maxlength=1></div>
		<script>a.onkeyup = () => seen.textContent = "Length " + a.value.length</script>`,
	)
	p.Act("type", "#a", "text", "abc").Has("Length 3")
	p.Act("type", "#a", "text", strings.Repeat("x", 900)).Has("Length 900")
	p.Act("type", "#b", "text", "123").Has("moved the focus")
	p.Holds("last.value", `"3"`)
	p.Eval(`window.composed = 0; a.addEventListener("compositionend", () => composed++)`)
	p.Act("type", "#a", "text", "日本")
	p.Steps(step("press", "", "key", "Shift+2"), step("press", "", "key", "Numpad7"), step("type", "", "text", "z")).
		OK()
	p.Holds("[a.value, composed]", `["日本@7z",2]`)

	p = show(t, `<p>Keys:<script>onkeydown = (event) => document.body.append(event.key)</script>`)
	p.Act("type", "", "text", "go").Has(`"go"`)
}

func TestTextThatAFieldHandsOnIsNotRefused(t *testing.T) {
	p := show(
		t,
		`<input id=to onkeydown="if (event.key === ';') { event.preventDefault(); this.before(value + ' '); value = '' }"><input id=no onkeydown="return false">`,
	)
	p.Act("type", "#to", "text", "ada;bob;").Has("took the text", "ada bob")
	p.Steps(step("type", "#no", "text", "one;two;")).Fails("not_actionable").Has("refused")
}

func TestTheWholeMouse(t *testing.T) {
	p := show(
		t,
		`<div id=pad style="height: 200px" ondragover="return false">Pad</div><p style="height: 3000px">Long<script>const log = [];
		pad.addEventListener("wheel", (event) => { event.preventDefault(); log.push(event.deltaY) });
		for (const type of ["mousedown", "mouseup"]) pad.addEventListener(type, (event) => log.push(type + event.x + event.shiftKey));
		pad.addEventListener("drop", (event) => log.push(event.dataTransfer.files[0].name))</script>`,
	)
	p.Act("scroll", "#pad", "direction", "down", "amount", 120).Has("took a turn of the wheel")
	p.Steps(step("hold", "", "key", "Shift"), step("hold", "", "point", point(20, 20)), step("hover", "", "point", point(90, 20)), step("release", "")).
		OK()
	file := []fields{{"name": "a.txt", "content_base64": "YQ=="}}
	p.Act("upload", "#pad", "drop", true, "files", file)
	p.Holds("log", `[120,"mousedown20true","mouseup90true","a.txt"]`)
	p.Steps(step("release", "")).Fails("conflict")
	p.Steps(step("upload", "p", "drop", true, "files", file)).Fails("not_actionable")
}

func TestSelectScrollsAVirtualList(t *testing.T) {
	p := show(
		t,
		`<div role=listbox id=list aria-label=Floor style="height: 90px; overflow: auto"><div style="height: 900px"><div id=rows style="position: sticky; top: 0"></div></div></div><script>
		const paint = () => rows.innerHTML = [0, 1, 2].map((i) => '<div role=option style="height: 30px" onclick="ariaSelected = true">Floor ' + (Math.floor(list.scrollTop / 30) + i) + "</div>").join("");
		list.onscroll = paint; paint()</script>`,
	)
	p.Act("select", "#list", "value", "Floor 21").Has(`"Floor 21"`)
}

func TestUploadAnswersShowOpenFilePicker(t *testing.T) {
	p := show(
		t,
		`<button onclick="showOpenFilePicker().then(async ([picked]) => this.after(await (await picked.getFile()).text()))">Open</button>`,
	)
	p.Act("upload", "button", "files", []fields{{"name": "a.txt", "content_base64": "aGVsbG8="}}).Has("hello")
}
