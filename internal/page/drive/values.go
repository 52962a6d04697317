package drive

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/schema"
)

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
