//go:build unix

package faults

import (
	"maps"
	"slices"
	"strings"

	"sightline/internal/action"
	"sightline/internal/base/schema"
	"sightline/internal/e2e/testkit"
	"sightline/internal/page/drive"
)

type fields = testkit.Fields

// request is one call. In its input, $app is the test's app, and $session, $note and $tab are what they say.
type request struct {
	action string
	input  fields
}

// scenario is a call to inject faults into, with those that lead up to it.
type scenario struct {
	name string
	// options are the session's, beside its address.
	options fields
	before  []request
	// attempts are tried in turn with no fault, and the first that is not refused as invalid is the call.
	attempts []request
}

// leftOut has the actions that cannot run here, and why.
var leftOut = map[string]string{
	"servers": "it asks every server on this machine, and sends nothing to the browser",
}

// fieldValues make up the input of an action or step that has no example.
var fieldValues = fields{
	"url":             "$app",
	"session":         "$session",
	"tab":             "$tab",
	"note":            "$note",
	"target":          "#save",
	"to":              "#tray",
	"text":            "Far words",
	"key":             "Shift+a",
	"expression":      "({title: document.title})",
	"css":             "color: red",
	"timeout_seconds": 1,
}

// example is an input that reaches more of the browser than a made-up one would.
type example struct {
	input, options fields
	before         []request
}

func steps(list ...fields) request { return request{"steps", fields{"steps": list}} }

var (
	onPhone   = fields{"device": "Pixel 7"}
	clickSave = steps(testkit.Step("click", "#save"))
	recolour  = request{"evaluate", fields{"expression": "document.querySelector('h1').style.color = 'red'; 0"}}

	savedLogin = fields{
		"cookies": []fields{{"name": "user", "value": "ada", "url": "$app"}},
		"origins": []fields{{
			"origin":         "$app",
			"localStorage":   []fields{{"name": "theme", "value": "dark"}},
			"sessionStorage": []fields{{"name": "step", "value": "2"}},
		}},
	}
)

const onePixelGIF = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"

var actionExamples = map[string][]example{
	"create": {{input: fields{
		"url":           "$app",
		"device":        "Pixel 7",
		"locale":        "de-DE",
		"timezone":      "Asia/Tokyo",
		"color_scheme":  "dark",
		"headers":       fields{"X-Team": "blue"},
		"storage_state": savedLogin,
	}}},
	"navigate": {{input: fields{"url": "$app/?again"}}, {input: fields{"url": "$app/broken"}}},
	"snapshot": {{input: fields{"offset": 0}}},
	"read":     {{}},
	"steps":    {{input: clickSave.input}},
	"wait":     {{input: fields{"text": "Far words", "gone": true, "timeout_ms": 300}}},
	"viewport": {{input: fields{"viewport": "phone"}}},
	"screenshot": {
		{input: fields{"full_page": true, "mask": []string{"text=Far words"}}},
		{input: fields{"target": "#end"}},
	},
	"explain":  {{input: fields{"target": "h1", "property": "color"}}},
	"compare":  {{before: []request{{action: "remember"}, recolour}}},
	"audit":    {{input: fields{"widths": []int{400}}}},
	"network":  {{input: fields{"level": "all"}}},
	"tabs":     {{input: fields{"open": "$app/frame.html"}}},
	"record":   {{before: []request{clickSave}}},
	"replay":   {{before: []request{clickSave}}},
	"profile":  {{input: fields{"steps": clickSave.input["steps"], "chrome_trace": true}}},
	"trace":    {{input: fields{"stop": true}, before: []request{{action: "start_trace"}, clickSave}}},
	"annotate": {{input: fields{"session": "$session", "target": "h1", "comment": "Make it red"}}},
	"resolve":  {{before: []request{recolour}}},
	"login":    {{input: fields{"keep": false}}},

	"open_picture": {{input: fields{"content_base64": onePixelGIF, "width": 1, "height": 1}}},
	"compare_once": {
		{input: fields{"before": fields{"url": "$app"}, "after": fields{"url": "$app", "color_scheme": "dark"}}},
	},
	"run_check": {{input: fields{"name": "orders", "url": "$app", "steps": clickSave.input["steps"]}}},
}

var stepExamples = map[string][]example{
	"check": {{input: fields{"target": "#gift"}}},
	"click": {
		{input: fields{"target": `button "Pay"`}},
		{input: fields{"target": "#remove", "dialog": "accept"}},
		{input: fields{"target": `link "Help"`}},
		{input: fields{"target": "#save"}, options: onPhone},
	},
	"drag": {{input: fields{"target": "#card", "to": "#tray"}}},
	"emulate": {{input: fields{
		"color_scheme": "dark",
		"offline":      true,
		"clock":        "2020-06-01T00:00:00Z",
		"geolocation":  fields{"latitude": 1, "longitude": 2},
	}}},
	"expect": {
		{input: fields{"text": "Far words", "gone": true, "timeout_ms": 300}},
		{input: fields{"text": "Sealed words", "gone": true, "timeout_ms": 300}},
		{input: fields{"target": "button", "count": 2, "timeout_ms": 300}},
	},
	"hold":     {{input: fields{"key": "Shift"}}},
	"mock":     {{input: fields{"url": "/api/", "body": "mocked"}}},
	"navigate": {{input: fields{"history": "reload"}}},
	"release":  {{before: []request{steps(fields{"action": "hold", "key": "Shift"})}}},
	"scroll":   {{input: fields{"direction": "down"}}},
	"select":   {{input: fields{"target": "#size", "value": "Large"}}},
	"store":    {{input: fields{"cookies": fields{"user": "ada"}, "local_storage": fields{"theme": "dark"}}}},
	"style":    {{input: fields{"target": "h1", "css": "color: red"}}},
	"tabs":     {{input: fields{"open": "$app/frame.html"}}},
	"type":     {{input: fields{"target": "#name", "text": "Ada"}}},
	"upload":   {{input: fields{"target": "#receipt", "files": []fields{{"name": "a.txt", "content_base64": "aGk="}}}}},
	"viewport": {{input: fields{"viewport": "phone"}}},

	"screenshot": {{input: fields{"name": "home"}}},
}

// allScenarios has at least one for each action of the catalogue, and for each kind of step.
func allScenarios() []scenario {
	var all []scenario
	for _, a := range action.Catalogue() {
		if leftOut[a.Name] == "" {
			call := func(input fields) request { return request{a.Name, input} }
			all = append(all, scenariosOf(a.Name, actionExamples[a.Name], a.InputSchema(), call)...)
		}
	}
	for _, kind := range drive.CheckKinds() {
		call := func(input fields) request { return stepRequest(kind, input) }
		all = append(all, scenariosOf("step_"+kind.Name, stepExamples[kind.Name], kind.Schema(), call)...)
	}
	return all
}

func stepRequest(kind drive.Kind, input fields) request {
	step := fields{"action": kind.Name}
	maps.Copy(step, input)
	if kind.OnlyInChecks {
		return request{"run_check", fields{"name": "orders", "url": "$app", "update": true, "steps": []fields{step}}}
	}
	return steps(step)
}

func scenariosOf(name string, examples []example, shape *schema.Schema, call func(fields) request) []scenario {
	if len(examples) == 0 {
		madeUp := scenario{name: name}
		for _, input := range madeUpInputs(shape) {
			madeUp.attempts = append(madeUp.attempts, call(input))
		}
		return []scenario{madeUp}
	}

	var scenarios []scenario
	for i, e := range examples {
		numbered := name + strings.Repeat("_", i)
		scenarios = append(scenarios, scenario{numbered, e.options, e.before, []request{call(e.input)}})
	}
	return scenarios
}

// madeUpInputs all have the required fields. They have the usual ones too, then each known one alone, and then no more.
func madeUpInputs(shape *schema.Schema) []fields {
	with := func(names ...string) fields {
		input := fields{}
		for _, name := range slices.Concat(shape.Required, names) {
			if name == "action" || shape.Properties[name] == nil {
				continue
			}
			input[name] = "example"
			if value, known := fieldValues[name]; known {
				input[name] = value
			}
		}
		return input
	}

	inputs := []fields{with("url", "target", "timeout_seconds")}
	for _, name := range slices.Sorted(maps.Keys(fieldValues)) {
		if shape.Properties[name] != nil {
			inputs = append(inputs, with(name))
		}
	}
	return append(inputs, with())
}
