package drive

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/schema"
)

// Step is one thing to do in a page. Which fields apply depends on its Kind.
// Those that several kinds take are declared here. Those of one kind are in its file, and embedded here.
type Step struct {
	Action string `json:"action"`
	Target string `json:"target,omitzero" jsonschema:"A ref (e3), a role and name (button \"Save\"), text=Save, or a CSS selector."`
	Within string `json:"within,omitzero" jsonschema:"A second target that holds the first, such as row \"Ada\"."`
	Exact  bool   `json:"exact,omitzero" jsonschema:"Match only a whole name or text."`
	Nth    *int   `json:"nth,omitzero" jsonschema:"Which of several matches: 0 is the first, -1 the last."`

	Point     *browser.Point `json:"point,omitzero" jsonschema:"A place in the viewport, in CSS pixels, in place of a target."`
	Button    string         `json:"button,omitzero" jsonschema:"left, right or middle."`
	Count     *int           `json:"count,omitzero" jsonschema:"How many clicks (2 is a double click), or how many matches to expect."`
	Modifiers []string       `json:"modifiers,omitzero" jsonschema:"Keys to hold: Alt, Control, Meta, Shift."`
	dragFields

	Text *string `json:"text,omitzero" jsonschema:"The text to type, wait for or expect."`
	typeFields
	Value   Values `json:"value,omitzero" jsonschema:"An option's label or value; a list for a multiple select."`
	Checked *bool  `json:"checked,omitzero" jsonschema:"Whether it is to be checked; false unticks."`
	pressFields
	uploadFields

	scrollFields

	URL string `json:"url,omitzero" jsonschema:"An address to open, or a part of one to match, with * as a wildcard."`
	navigateFields
	Title     *string `json:"title,omitzero" jsonschema:"A part of the page's title."`
	Gone      bool    `json:"gone,omitzero" jsonschema:"Wait for, or expect, the absence instead."`
	TimeoutMS *int    `json:"timeout_ms,omitzero" jsonschema:"At most 15000. Default: 10000 for wait, 5000 for expect."`
	viewportFields

	snapshotFields
	consoleFields
	evaluateFields

	mockFields
	styleFields
	emulateFields
	storeFields
	expectFields

	Dialog     string  `json:"dialog,omitzero" jsonschema:"accept or dismiss (the default) the dialogs that this step opens."`
	PromptText *string `json:"prompt_text,omitzero" jsonschema:"The answer to an accepted prompt."`
}

// RefineSchema lists the actions.
func (Step) RefineSchema(s *schema.Schema) {
	action := s.Properties["action"]
	for _, name := range kindNames() {
		action.Enum = append(action.Enum, name)
	}
}

// Values is one text or a list of them. A number counts as its digits.
type Values []string

// JSONSchema lists the forms that it reads.
func (Values) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("string"), schema.ListOf("string"))
}

// UnmarshalJSON accepts both forms.
func (v *Values) UnmarshalJSON(data []byte) error {
	items := []jsontext.Value{data}
	if bytes.HasPrefix(data, []byte("[")) {
		if err := json.Unmarshal(bytes.Clone(data), &items); err != nil {
			return err
		}
	}
	*v = make(Values, len(items))
	for i, item := range items {
		if item.Kind() == '0' {
			(*v)[i] = string(item)
		} else if item.Kind() != '"' || json.Unmarshal(item, &(*v)[i]) != nil {
			return errors.New("must be a text or a list of texts")
		}
	}
	return nil
}

// MarshalJSON writes a single value without a list.
func (v Values) MarshalJSON() ([]byte, error) {
	if len(v) == 1 {
		return json.Marshal(v[0])
	}
	return json.Marshal([]string(v))
}
