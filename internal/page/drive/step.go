package drive

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
)

// Step is one thing to do in a page. Which fields apply depends on Action; see kinds.
type Step struct {
	Action string `json:"action"`
	Target string `json:"target,omitzero" jsonschema:"A ref (e3), a role and name (button \"Save\"), text=Save, or a CSS selector."`
	Within string `json:"within,omitzero" jsonschema:"A second target that holds the first, such as row \"Ada\"."`

	Point     *browser.Point `json:"point,omitzero" jsonschema:"A place in the viewport, in CSS pixels, in place of a target."`
	Button    string         `json:"button,omitzero" jsonschema:"left, right or middle."`
	Count     *int           `json:"count,omitzero" jsonschema:"How many clicks (2 is a double click), or how many matches to expect."`
	Modifiers []string       `json:"modifiers,omitzero" jsonschema:"Keys to hold: Alt, Control, Meta, Shift."`
	To        *Destination   `json:"to,omitzero" jsonschema:"Where a drag ends: a target or a point."`

	Text    *string `json:"text,omitzero" jsonschema:"The text to type, wait for or expect."`
	Append  bool    `json:"append,omitzero" jsonschema:"Add to the field's value instead of replacing it."`
	Submit  bool    `json:"submit,omitzero" jsonschema:"Press Enter after typing."`
	Value   Values  `json:"value,omitzero" jsonschema:"An option's label or value; a list for a multiple select."`
	Checked *bool   `json:"checked,omitzero" jsonschema:"Whether it is to be checked; false unticks."`
	Key     string  `json:"key,omitzero" jsonschema:"Such as Enter, ArrowDown or Control+a."`
	Files   []File  `json:"files,omitzero" jsonschema:"A list of {name, content_base64}. The CLI and stdio also take paths."`

	Direction string `json:"direction,omitzero" jsonschema:"up, down, left or right."`
	Amount    int    `json:"amount,omitzero" jsonschema:"Pixels to scroll. Default: most of a screen."`

	URL       string   `json:"url,omitzero" jsonschema:"An address to open, or a part of one to match, with * as a wildcard."`
	History   string   `json:"history,omitzero" jsonschema:"back, forward or reload."`
	Title     *string  `json:"title,omitzero" jsonschema:"A part of the page's title."`
	Gone      bool     `json:"gone,omitzero" jsonschema:"Wait for, or expect, the absence instead."`
	TimeoutMS *int     `json:"timeout_ms,omitzero" jsonschema:"At most 15000. Default: 10000 for wait, 5000 for expect."`
	Viewport  Viewport `json:"viewport,omitzero" jsonschema:"A size, phone, tablet, laptop, desktop, or null for the default."`
	Rotate    bool     `json:"rotate,omitzero" jsonschema:"Swap width and height."`

	Find       string `json:"find,omitzero" jsonschema:"Show only the lines that hold this text, with their ancestors."`
	Offset     *int   `json:"offset,omitzero" jsonschema:"The line to start from."`
	MaxNodes   int    `json:"max_nodes,omitzero" jsonschema:"How many lines to show, up to 100000."`
	Level      string `json:"level,omitzero" jsonschema:"The least severe level to show: debug, info, warning or error."`
	Filter     string `json:"filter,omitzero" jsonschema:"Show only entries that hold this text."`
	Since      int    `json:"since,omitzero" jsonschema:"Show only entries after this seq."`
	Expression string `json:"expression,omitzero" jsonschema:"JavaScript to run in the page."`

	Status      int    `json:"status,omitzero" jsonschema:"The status of a mock's answer. Default: 200."`
	Body        Body   `json:"body,omitzero" jsonschema:"The body of a mock's answer: text, or any JSON."`
	ContentType string `json:"content_type,omitzero" jsonschema:"Its type. Default: guessed from the body."`
	Abort       bool   `json:"abort,omitzero" jsonschema:"Make mocked requests fail."`

	Dialog     string  `json:"dialog,omitzero" jsonschema:"accept or dismiss (the default) the dialogs that this step opens."`
	PromptText *string `json:"prompt_text,omitzero" jsonschema:"The answer to an accepted prompt."`
}

// Condition is what a wait waits for.
type Condition struct {
	Text *string `json:"text,omitzero" jsonschema:"Text that must be visible."`
	Scope
	URL       string `json:"url,omitzero" jsonschema:"A part of the address, with * as a wildcard."`
	Gone      bool   `json:"gone,omitzero" jsonschema:"Wait for the absence instead."`
	TimeoutMS *int   `json:"timeout_ms,omitzero" jsonschema:"Default: 10000. At most 15000."`
}

// Step is the step that waits for the condition.
func (c Condition) Step() Step {
	return Step{Action: "wait", Text: c.Text, Target: c.Target, Within: c.Within, URL: c.URL, Gone: c.Gone, TimeoutMS: c.TimeoutMS}
}

// File is one file to upload.
type File struct {
	Name    string `json:"name"`
	Content string `json:"content_base64" bulk:"true"`
}

// Values is one text or a list of them. A number counts as its digits.
type Values []string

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

// Destination is a target or a point.
type Destination struct {
	Target string
	Point  *browser.Point
}

// UnmarshalJSON accepts both forms.
func (d *Destination) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &d.Target) != nil && json.Unmarshal(data, &d.Point, json.RejectUnknownMembers(true)) != nil {
		return errors.New("must be a target or a point {x, y}")
	}
	return nil
}

// MarshalJSON writes the form that is set.
func (d Destination) MarshalJSON() ([]byte, error) {
	if d.Point != nil {
		return json.Marshal(d.Point)
	}
	return json.Marshal(d.Target)
}

// Body is text. Any other JSON value stands for its own encoding.
type Body string

// UnmarshalJSON accepts any value.
func (b *Body) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(b)) != nil {
		*b = Body(data)
	}
	return nil
}

// TabID is a tab's number, which may be written as text too.
type TabID int

// UnmarshalJSON accepts both forms.
func (id *TabID) UnmarshalJSON(data []byte) error {
	number, err := strconv.Atoi(string(bytes.Trim(data, `"`)))
	*id = TabID(number)
	if err != nil {
		return errors.New("must be a tab's number, as tabs lists it")
	}
	return nil
}
