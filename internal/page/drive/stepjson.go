package drive

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/schema"
)

// flatStep is the JSON form of a step whose action is a T.
type flatStep[T any] struct {
	Name   string `json:"action"`
	Fields *T     `json:",inline"`
	checkFields
	Others map[string]jsontext.Value `json:",inline"`
}

// checkFields are those that a step of a check takes beside its kind's own.
type checkFields struct {
	DialogAnswer
	Optional bool `json:"optional,omitzero" jsonschema:"Go on if this step fails."`
}

// UnmarshalJSON reads the action's name first, and then the fields into that action's struct.
// An action that does not exist is left for Validate to name, which knows whether the step is in a check.
func (s *Step) UnmarshalJSON(data []byte) error {
	var header struct {
		Name string `json:"action"`
	}
	if err := json.Unmarshal(data, &header, jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}

	decode := KindOf(header.Name).decode
	if decode == nil {
		decode = decodeNameless
	}
	step, err := decode(data)
	step.writtenName = header.Name
	*s = step
	return err
}

// MarshalJSON writes the action's name, and then the fields that are set.
func (s Step) MarshalJSON() ([]byte, error) {
	encode := s.Kind().encode
	if encode == nil {
		return nil, errors.New("the step has no action")
	}
	return encode(s)
}

func encodeStep[T any, Pointer interface{ *T }](s Step) ([]byte, error) {
	flat := flatStep[T]{
		Name:        s.Name(),
		Fields:      s.Action.(Pointer),
		checkFields: checkFields{DialogAnswer: s.DialogAnswer, Optional: s.Optional},
	}
	return json.Marshal(flat, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

func decodeStep[T any, Pointer interface {
	*T
	Action
}](data []byte) (Step, error) {
	fields := new(T)
	step, err := decodeInto(data, fields)
	step.Action = Pointer(fields)
	return step, err
}

// decodeNameless still looks for unknown fields, since one of them may be a misspelt "action".
func decodeNameless(data []byte) (Step, error) { return decodeInto(data, &struct{}{}) }

func decodeInto[T any](data []byte, fields *T) (Step, error) {
	flat := flatStep[T]{Fields: fields}
	if err := json.Unmarshal(
		data,
		&flat,
		json.RejectUnknownMembers(true),
		jsontext.AllowInvalidUTF8(true),
	); err != nil {
		return Step{}, err
	}

	step := Step{DialogAnswer: flat.DialogAnswer, Optional: flat.Optional}
	for _, name := range slices.Sorted(maps.Keys(flat.Others)) {
		if !anyKindTakes(name) {
			return Step{}, &json.SemanticError{
				JSONPointer: jsontext.Pointer("").AppendToken(name),
				Err:         json.ErrUnknownName,
			}
		}
		if !isBlank(flat.Others[name]) {
			step.foreignFields = append(step.foreignFields, name)
		}
	}
	return step, nil
}

func anyKindTakes(field string) bool {
	return slices.ContainsFunc(registry, func(kind Kind) bool { return slices.Contains(kind.Fields, field) })
}

// isBlank reports a value that says nothing. Some clients fill every field of the flat schema with one.
func isBlank(value jsontext.Value) bool {
	switch string(value) {
	case "null", "false", "0", `""`:
		return true
	}
	return false
}

// JSONShape has the fields of every step of a batch.
func (Step) JSONShape() reflect.Type { return flatShape(Kinds(), reflect.TypeFor[DialogAnswer]()) }

// RefineSchema lists the actions of a batch.
func (Step) RefineSchema(s *schema.Schema) { refineFlatSchema(s, Kinds()) }

// CheckStep is a Step in a check. Only its schema differs.
type CheckStep struct{ Step }

// JSONShape has the fields of every step of a check.
func (CheckStep) JSONShape() reflect.Type {
	return flatShape(CheckKinds(), reflect.TypeFor[checkFields]())
}

// RefineSchema lists the actions of a check.
func (CheckStep) RefineSchema(s *schema.Schema) { refineFlatSchema(s, CheckKinds()) }
