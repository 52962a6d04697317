package action

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

// Every reply and every error leaves through this file, and is scrubbed here of the secrets of the sessions that its
// call has used. So a new action or field needs to do nothing, unless some of it must stay whole: see scrub.Verbatim.

func newScrubber(call Call) *scrub.Scrubber {
	scrubber := scrub.NewScrubber()
	// The workbench shows a person their own address, and opens it again after a restart.
	scrubber.KeepAddresses = call.Client == Workbench
	return scrubber
}

// replyOf encodes and scrubs a result.
func replyOf(result Result, scrubber *scrub.Scrubber) (Reply, error) {
	whole := scrub.WholeOf(result)
	if !scrubber.IsInvolved() {
		// No page has had a part in it. Notes were scrubbed when they were stored, and a signed address is meant to work.
		whole.All = true
	}

	if file, ok := result.(File); ok {
		scrubRemarks(&file, scrubber)
		return Reply{Text: file.Text(), File: &file}, nil
	}
	text := scrubber.TextAround(result.Text(), whole)
	encoded, err := Encode(result, text)
	if err != nil {
		return Reply{}, err
	}
	whole.Values = append(whole.Values, "/text")
	encoded, err = scrubber.JSON(encoded, whole)
	return Reply{JSON: encoded, Text: text}, err
}

// scrubRemarks scrubs every text that goes with a file, whichever field it is in. Its bytes are their maker's to scrub.
func scrubRemarks(file *File, scrubber *scrub.Scrubber) {
	for field, value := range reflect.ValueOf(file).Elem().Fields() {
		if !field.IsExported() || slices.Contains([]string{"Type", "Name", "Tag"}, field.Name) {
			continue
		}
		switch {
		case value.Kind() == reflect.String:
			value.SetString(scrubber.Text(value.String()))
		case value.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.String && value.Len() > 0:
			// The list may be a cached picture's too, so it is replaced and not changed.
			scrubbed := reflect.MakeSlice(field.Type, value.Len(), value.Len())
			for i := range value.Len() {
				scrubbed.Index(i).SetString(scrubber.Text(value.Index(i).String()))
			}
			value.Set(scrubbed)
		}
	}
}

// scrubbedFailure gives a copy of an error, with what its call did before it failed.
func scrubbedFailure(failure fault.Error, scrubber *scrub.Scrubber) *fault.Error {
	failure.Message = scrubber.Text(failure.Message)
	if failure.Progress == nil {
		return &failure
	}
	whole := scrub.WholeOf(failure.Progress)
	progress := scrubbedProgress{text: scrubber.TextAround(failure.Progress.Text(), whole)}
	progress.encoded, progress.err = json.Marshal(failure.Progress, jsontext.AllowInvalidUTF8(true))
	if progress.err == nil {
		progress.encoded, progress.err = scrubber.JSON(progress.encoded, whole)
	}
	failure.Progress = progress
	return &failure
}

// scrubbedProgress is the part of a call that did run, in both of its forms.
type scrubbedProgress struct {
	text    string
	encoded []byte
	err     error
}

func (p scrubbedProgress) Text() string { return p.text }

func (p scrubbedProgress) MarshalJSON() ([]byte, error) { return p.encoded, p.err }

// Verbatim keeps a saved login, which would sign nobody in otherwise.
func (savedLogin) Verbatim() scrub.Whole { return scrub.Whole{All: true} }

// Verbatim keeps the session's name, which the caller chose and will use again.
func (opened) Verbatim() scrub.Whole { return scrub.Whole{Values: []string{"/name"}} }

// Verbatim keeps the session's name.
func (SessionInfo) Verbatim() scrub.Whole { return scrub.Whole{Values: []string{"/name"}} }

// Verbatim keeps the sessions' names.
func (l sessionList) Verbatim() scrub.Whole {
	var whole scrub.Whole
	for i := range l.Sessions {
		whole.Values = append(whole.Values, fmt.Sprintf("/sessions/%d/name", i))
	}
	return whole
}
