package check

import (
	"errors"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/match"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
)

// Statuses is a list of statuses, or all of them.
type Statuses struct {
	Any  bool
	List []int
}

// JSONSchema lists the forms that it reads.
func (Statuses) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("boolean"), schema.Of("integer"), schema.ListOf("integer"))
}

// UnmarshalJSON accepts true, false, a status or a list.
func (s *Statuses) UnmarshalJSON(data []byte) error {
	var err error
	switch jsontext.Value(data).Kind() {
	case '[':
		err = json.Unmarshal(data, &s.List)
	case '0':
		s.List = make([]int, 1)
		err = json.Unmarshal(data, &s.List[0])
	default:
		err = json.Unmarshal(data, &s.Any)
	}

	isNoStatus := func(status int) bool { return status < 100 || status > 999 }
	if err != nil || slices.ContainsFunc(s.List, isNoStatus) {
		return errors.New("must be an HTTP status, a list of them, or true")
	}
	return nil
}

func (s Statuses) allow(status int) bool {
	return status < http.StatusBadRequest || s.Any || slices.Contains(s.List, status)
}

// Exceptions is a list of parts of messages, or all messages.
type Exceptions struct {
	Any   bool
	Parts schema.Texts
}

// JSONSchema lists the forms that it reads.
func (Exceptions) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("boolean"), schema.Of("string"), schema.ListOf("string"))
}

// UnmarshalJSON accepts true, false, a text or a list.
func (e *Exceptions) UnmarshalJSON(data []byte) error {
	var err error
	switch jsontext.Value(data).Kind() {
	case '[', '"':
		err = json.Unmarshal(data, &e.Parts)
	default:
		err = json.Unmarshal(data, &e.Any)
	}

	// An empty part would allow everything, unseen.
	isBlank := func(part string) bool { return scrub.Fold(part) == "" }
	if err != nil || slices.ContainsFunc(e.Parts, isBlank) {
		return errors.New("must be a part of an exception's message, a list of them, or true")
	}
	return nil
}

func (e Exceptions) allow(message string) bool {
	return e.Any || slices.ContainsFunc(e.Parts, func(part string) bool { return match.Contains(message, part) })
}
