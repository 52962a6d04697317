package preview

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/schema"
	"sightline/internal/page/drive"
)

const maxThumbnail = 3840

var (
	errWaitForm = errors.New(
		"must be a target, milliseconds, or an object of text, target, within, url, gone and timeout_ms",
	)
	errThumbnailForm = fmt.Errorf("must be a width, or WIDTHxHEIGHT, from 1 to %d", maxThumbnail)
)

// textOrNumber gives a JSON string's text, or a number's digits. A flag gives a number as a string.
func textOrNumber(data []byte) (string, bool) {
	if jsontext.Value(data).Kind() == '0' {
		return string(data), true
	}
	var text string
	err := json.Unmarshal(data, &text)
	return text, err == nil && text != ""
}

// Wait is a condition, or a time.
type Wait struct {
	Condition *drive.Condition
	Delay     time.Duration
}

// JSONSchema lists the forms that it reads.
func (Wait) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("string"), schema.Of("integer"), schema.For(reflect.TypeFor[drive.Condition]()))
}

// UnmarshalJSON accepts each form.
func (w *Wait) UnmarshalJSON(data []byte) error {
	text, ok := textOrNumber(data)
	if !ok {
		if json.Unmarshal(data, &w.Condition, json.RejectUnknownMembers(true)) != nil {
			return errWaitForm
		}
		return nil
	}
	if milliseconds, err := strconv.ParseInt(text, 10, 64); err == nil {
		return w.setDelay(milliseconds)
	}
	if jsontext.Value(data).Kind() != '"' {
		return errWaitForm
	}
	w.Condition = &drive.Condition{}
	w.Condition.Target = text
	return nil
}

func (w *Wait) setDelay(milliseconds int64) error {
	if longest := drive.StepTimeout.Milliseconds(); milliseconds < 0 || milliseconds > longest {
		return fmt.Errorf("must be from 0 to %d milliseconds", longest)
	}
	w.Delay = time.Duration(milliseconds) * time.Millisecond
	return nil
}

// Thumbnail is a width, with a height or with zero.
type Thumbnail browser.Size

// JSONSchema lists the forms that it reads.
func (Thumbnail) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("integer"), schema.Of("string"), schema.Numbers("width", "height"))
}

// UnmarshalJSON accepts 320, "320", "320x180" and {width, height}.
func (t *Thumbnail) UnmarshalJSON(data []byte) error {
	if t.read(data) != nil {
		return errThumbnailForm
	}
	if t.Width < 1 || t.Height < 0 || max(t.Width, t.Height) > maxThumbnail {
		return errThumbnailForm
	}
	return nil
}

func (t *Thumbnail) read(data []byte) error {
	text, ok := textOrNumber(data)
	if !ok {
		return json.Unmarshal(data, (*browser.Size)(t), json.RejectUnknownMembers(true))
	}
	if width, err := strconv.Atoi(text); err == nil {
		t.Width = width
		return nil
	}
	// The dollar sign must match too, so nothing may follow the height.
	_, err := fmt.Sscanf(text+"$", "%dx%d$", &t.Width, &t.Height)
	return err
}
