package main

import (
	"crypto/rand"
	"net/http"
	"strconv"
)

const flows = `[{"id": "t", "type": "tab", "label": "Flow"},
	{"id": "i", "z": "t", "type": "http in", "url": "/answer", "method": "get", "x": 120, "y": 80, "wires": [["f"]]},
	{"id": "f", "z": "t", "type": "function", "name": "Compute", "func": "msg.payload = 0;\nreturn msg;", "outputs": 1, "x": 320, "y": 80, "wires": [["o"]]},
	{"id": "o", "z": "t", "type": "http response", "x": 490, "y": 80, "wires": []}]`

func deployFunction(v *visit) {
	const code = "if (msg) {\n    msg.payload = [\"it is\", 6 * 7].join(\" \");\n}\nreturn msg;"
	v.request(http.MethodPost, "/flows", flows)
	v.call("open", fields{"url": v.address})
	v.step(fields{"action": "click", "target": v.ref(`clickable "Compute"`), "count": 2})
	v.step(fields{"action": "type", "target": v.ref("[code]"), "text": code})
	v.click(`button "Done"`)
	v.click(`link "Deploy"`)
	v.confirm("/answer", "it is 42")
	v.confirm("/flows", strconv.Quote(code))
}

// runCode appends to one file from a terminal and from a notebook, so a command that ran twice would show.
func runCode(v *visit) {
	file := rand.Text() + ".txt"
	v.call("open", fields{"url": v.address + "&reset"})
	v.click(`button "Terminal"`)
	v.step(fields{"action": "type", "target": v.ref("[terminal]"), "text": "echo shell >> " + file, "submit": true})
	v.confirm("/api/contents/"+file, `"shell\n"`)

	v.step(fields{"action": "press", "key": "ControlOrMeta+Shift+l"})
	v.step(fields{"action": "click", "target": `button "Python 3"`, "nth": 0})
	v.call("wait", fields{"text": "Idle", "timeout_ms": 15000})
	cell := v.ref("[code]")
	v.step(
		fields{
			"action": "type",
			"target": cell,
			"text":   "with open('" + file + "', 'a') as out:\n    out.write(str(6 * 7))\nprint('done')",
		},
	)
	v.step(fields{"action": "press", "target": cell, "key": "Shift+Enter"})
	v.confirm("/api/contents/"+file, `"shell\n42"`)
}

func writeTiddler(v *visit) {
	const text = "<$list filter=\"[range[3]]\">\n  <<currentTiddler>>\n</$list>"
	title := rand.Text()
	v.call("open", fields{"url": v.address})
	v.click(`button "new tiddler"`)
	v.step(fields{"action": "type", "target": v.ref(`= "New Tiddler`), "text": title})
	v.step(fields{"action": "type", "target": v.ref("Type the text for this tiddler"), "text": text})
	v.click(`button "Confirm changes`)
	v.confirm("/recipes/default/tiddlers/"+title, strconv.Quote(text))
}
