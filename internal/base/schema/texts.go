package schema

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var errNotTexts = errors.New("must be a text or a list of texts")

// Texts is a list that may be written as its only item. A number counts as its digits.
type Texts []string

// JSONSchema lists the forms that it reads.
func (Texts) JSONSchema() *Schema { return AnyOf(Of("string"), ListOf("string")) }

// UnmarshalJSON accepts both forms.
func (t *Texts) UnmarshalJSON(data []byte) error {
	whole := jsontext.Value(data).Clone()
	items := []jsontext.Value{whole}
	if whole.Kind() == '[' {
		items = nil
		if err := json.Unmarshal(whole, &items); err != nil {
			return err
		}
	}

	texts := make(Texts, len(items))
	for i, item := range items {
		switch item.Kind() {
		case '0':
			texts[i] = string(item)
		case '"':
			if err := json.Unmarshal(item, &texts[i]); err != nil {
				return errNotTexts
			}
		default:
			return errNotTexts
		}
	}
	*t = texts
	return nil
}
