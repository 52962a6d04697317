package schema

import (
	"reflect"
	"strings"
	"testing"

	"sightline/internal/base/fault"
)

type size struct{ Width int }

func (size) JSONSchema() *Schema { return AnyOf(Of("string"), Numbers("width")) }

type step struct {
	Action string `json:"action"`
	Size   *size  `json:"size,omitzero"`
	Count  int    `json:"count,omitzero"`
}

func (step) RefineSchema(s *Schema) { s.Properties["action"].Enum = []any{"click"} }

type batch struct {
	Steps []step `json:"steps"`
}

func TestATypeSuppliesItsOwnSchemaAtAnyDepth(t *testing.T) {
	steps := For(reflect.TypeFor[batch]()).Properties["steps"]
	if fields := steps.Items.Properties; steps.Type != "array" || len(fields["action"].Enum) != 1 ||
		len(fields["size"].AnyOf) != 2 {
		t.Fatalf("the steps are a %q of %v", steps.Type, fields)
	}
}

func TestDecodeNamesTheMistakeAndItsStep(t *testing.T) {
	for data, want := range map[string]string{
		`{"steps": [{}, {"cuont": 1}]}`: `at step 1: unknown field "steps.1.cuont"; the fields are action, size, count`,
		`{"steps": [{"count": "one"}]}`: "at step 0: steps.0.count",
		`{"steps": `:                    "not valid JSON",
		`[]`:                            "must be a JSON object",
	} {
		if err := Decode([]byte(data), &batch{}); err == nil || !strings.Contains(fault.From(err).Text(), want) {
			t.Errorf("%s gave %v", data, err)
		}
	}
	var decoded batch
	if err := Decode(
		[]byte("\ufeff {\"steps\": [{\"count\": 2}]}\r\n"),
		&decoded,
	); err != nil ||
		decoded.Steps[0].Count != 2 {
		t.Fatal(decoded, err)
	}
}
