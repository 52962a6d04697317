package css

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/schema"
	"sightline/internal/page/source/cssfile"
)

const (
	maxDeclarations    = 40
	maxStatementLength = 2000
)

var errNotDeclarations = errors.New(
	`must be up to 40 declarations with no selector, such as "padding: 8px; color: red"`,
)

// Declaration is a property and its value, as a caller gives them.
type Declaration struct {
	Property string `json:"property"`
	Value    string `json:"value"`
}

func (d Declaration) String() string { return d.Property + ": " + d.Value }

// Declarations are a caller's, in order. They are written as text, and read from an object too.
type Declarations []Declaration

// JSONSchema lists the forms that they are read from.
func (Declarations) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.Of("string"), schema.Of("object"))
}

// UnmarshalJSON accepts "color: red; gap: 4px" and {"color": "red"}.
func (all *Declarations) UnmarshalJSON(data []byte) error {
	var given any
	if err := json.Unmarshal(data, &given); err != nil {
		return errNotDeclarations
	}

	var text string
	switch given := given.(type) {
	case nil:
	case string:
		text = given
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(given)) {
			text += fmt.Sprintf("%s:%v;", name, given[name])
		}
	default:
		return errNotDeclarations
	}

	parsed, err := parseDeclarations(text)
	*all = parsed
	return err
}

func parseDeclarations(text string) (Declarations, error) {
	statements := cssfile.SplitStatements(strings.Trim(text, "{} \n\t"))
	if len(statements) > maxDeclarations {
		return nil, errNotDeclarations
	}

	var all Declarations
	for _, statement := range statements {
		name, value, _ := strings.Cut(statement, ":")
		d := Declaration{Property: strings.TrimSpace(name), Value: PlainValue(value)}
		isProperty := d.Property != "" && !strings.ContainsAny(d.Property, " {}")
		if !isProperty || d.Value == "" || len(statement) > maxStatementLength {
			return nil, errNotDeclarations
		}
		all = append(all, d)
	}
	return all, nil
}

func (all Declarations) String() string {
	var parts []string
	for _, d := range all {
		parts = append(parts, d.String())
	}
	return strings.Join(parts, "; ")
}

// MarshalJSON writes the text.
func (all Declarations) MarshalJSON() ([]byte, error) { return json.Marshal(all.String()) }
