package drive

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

// MaxSteps is the length of the longest batch.
const MaxSteps = 100

// Kind is one action that a step can take.
type Kind struct {
	Name    string
	Summary string
	// Fields are those that it takes. The first Needed of them must be given.
	Fields []string
	Needed int
	// Observes marks a step that only looks, and so waits for the page to settle first.
	Observes bool

	check func(Step) error
	run   func(*batch, context.Context, Step) (StepResult, error)
}

// Kinds lists every action of a step. Adding one here adds it to HTTP, MCP, the CLI and the reference.
func Kinds() []Kind {
	fields := strings.Fields
	return []Kind{
		{Name: "click", Summary: "Click an element or a point", Fields: fields("target within point button count modifiers"), check: checkPointer, run: (*batch).click},
		{Name: "hover", Summary: "Move the mouse over an element or a point", Fields: fields("target within point button count modifiers"), check: checkPointer, run: (*batch).hover},
		{Name: "type", Summary: "Replace the value of a field or an editor", Fields: fields("target text within append submit"), Needed: 2, run: (*batch).typeText},
		{Name: "select", Summary: "Choose an option of a select or a combobox", Fields: fields("target value within"), Needed: 2, run: (*batch).selectOption},
		{Name: "check", Summary: "Set a checkbox, switch or radio button", Fields: fields("target within checked"), Needed: 1, run: (*batch).check},
		{Name: "press", Summary: "Press a key, on an element or wherever the focus is", Fields: fields("key target within"), Needed: 1, check: checkPress, run: (*batch).press},
		{Name: "scroll", Summary: "Bring an element into view, or scroll in a direction", Fields: fields("target within direction amount"), check: checkScroll, run: (*batch).scroll},
		{Name: "drag", Summary: "Drag from an element or a point to another", Fields: fields("to target within point"), Needed: 1, check: checkPointer, run: (*batch).drag},
		{Name: "upload", Summary: "Give files to a file input, or to the button that opens one", Fields: fields("target files within"), Needed: 2, check: checkUpload, run: (*batch).upload},
		{Name: "wait", Summary: "Wait for a text, an element or an address", Fields: fields("text target within url gone timeout_ms"), check: checkCondition, run: (*batch).wait},
		{Name: "expect", Summary: "Fail unless the page comes to be as described", Fields: fields("text target within gone value checked count url title timeout_ms"), Observes: true, check: checkCondition, run: (*batch).expect},
		{Name: "mock", Summary: "Answer or fail the requests whose address matches", Fields: fields("url status body content_type abort"), Needed: 1, check: checkMock, run: (*batch).mock},
		{Name: "navigate", Summary: "Open an address, or go back, forward or reload", Fields: fields("url history"), check: checkNavigate, run: (*batch).navigate},
		{Name: "viewport", Summary: "Resize the page", Fields: fields("viewport rotate"), run: (*batch).viewport},
		{Name: "snapshot", Summary: "Show the page as a tree with refs", Fields: fields("target within find offset max_nodes"), Observes: true, check: checkSnapshot, run: (*batch).snapshot},
		{Name: "console", Summary: "Show the console", Fields: fields("level filter since"), Observes: true, check: checkLog, run: (*batch).console},
		{Name: "evaluate", Summary: "Run JavaScript in the page", Fields: fields("expression target within"), Needed: 1, Observes: true, run: (*batch).evaluate},
		{Name: "storage", Summary: "Export cookies and local storage", Observes: true, run: (*batch).storage},
		{Name: "record", Summary: "Give the session's steps so far as a check file", run: (*batch).record},
	}
}

func kindOf(action string) (Kind, error) {
	var names []string
	for _, kind := range Kinds() {
		if kind.Name == action {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return Kind{}, invalid("%s is not an action; use one of %s", scrub.Quote(action), strings.Join(names, ", "))
}

func invalid(format string, args ...any) error { return fault.New(fault.Invalid, format, args...) }

// given lists the JSON names of the fields that a step sets.
func (s Step) given() []string {
	var names []string
	for field, value := range reflect.ValueOf(s).Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !value.IsZero() {
			names = append(names, name)
		}
	}
	return names
}

// Validate finds every mistake that can be found without a page, and returns the step's targets.
func (s Step) Validate() ([]snapshot.Target, error) {
	kind, err := kindOf(s.Action)
	if err != nil {
		return nil, err
	}
	given := s.given()
	for _, name := range given {
		if !slices.Contains(kind.Fields, name) && name != "action" && name != "dialog" && name != "prompt_text" {
			return nil, invalid("%s does not take %s; it takes %s", s.Action, name, strings.Join(append(kind.Fields, "dialog"), ", "))
		}
	}
	for _, name := range kind.Fields[:kind.Needed] {
		if !slices.Contains(given, name) {
			return nil, invalid("%s needs %s", s.Action, name)
		}
	}
	switch {
	case s.Dialog != "" && s.Dialog != "accept" && s.Dialog != "dismiss":
		return nil, invalid("dialog must be accept or dismiss")
	case s.PromptText != nil && s.Dialog != "accept":
		return nil, invalid(`prompt_text needs "dialog": "accept"`)
	case s.Within != "" && s.Target == "":
		return nil, invalid("within narrows a target, and there is none")
	case kind.check != nil:
		if err := kind.check(s); err != nil {
			return nil, err
		}
	}
	written := []string{s.Target, s.Within}
	if s.To != nil {
		written = append(written, s.To.Target)
	}
	return parseTargets(written)
}

// parseTargets skips those that are empty.
func parseTargets(written []string) (targets []snapshot.Target, err error) {
	for _, text := range slices.DeleteFunc(slices.Clone(written), func(text string) bool { return text == "" }) {
		target, err := snapshot.ParseTarget(text, "")
		if err != nil {
			return nil, err
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// target is for a step that has been validated.
func (s Step) target() snapshot.Target {
	target, _ := snapshot.ParseTarget(s.Target, s.Within)
	return target
}
