package audit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const minWidth, maxWidth, maxWidths = 240, 3840, 12

// Request says what to audit.
type Request struct {
	Widths Widths   `json:"widths,omitzero" jsonschema:"A list of widths, or {from, to} for a sweep. Default: the current one."`
	Kinds  []string `json:"kinds,omitzero" jsonschema:"Report only these kinds."`
	Ignore []string `json:"ignore,omitzero" jsonschema:"CSS selectors of elements, kinds, or words, to leave alone."`
	Expect []string `json:"expect,omitzero" jsonschema:"Targets that must be present."`
	Vision bool     `json:"vision,omitzero" jsonschema:"Add a model's critique, if the service has one set up."`

	Accessibility bool     `json:"accessibility,omitzero" jsonschema:"Also run axe-core, and go through the page with Tab."`
	Known         []string `json:"known,omitzero" jsonschema:"Keys of accepted issues, to leave out. With this, even empty, the report has every issue's key."`
}

// Widths is a list, or a range to sweep.
type Widths struct {
	List  []int
	Sweep *Range
}

// JSONSchema lists the forms that it reads.
func (Widths) JSONSchema() *schema.Schema {
	return schema.AnyOf(schema.ListOf("integer"), schema.Numbers("from", "to"))
}

// UnmarshalJSON also reads the command line's forms, "320..1400" and "375,768".
func (w *Widths) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil || data[0] >= '0' && data[0] <= '9' {
		if text == "" {
			text = string(data)
		}
		data = []byte("[" + text + "]")
		if strings.Contains(text, "..") {
			data = []byte(`{"from":` + strings.Replace(text, "..", `,"to":`, 1) + "}")
		}
	}
	var all []int
	if json.Unmarshal(data, &w.List) == nil {
		all = w.List
	} else if w.List = nil; json.Unmarshal(data, &w.Sweep, json.RejectUnknownMembers(true)) == nil && w.Sweep.From <= w.Sweep.To {
		all = []int{w.Sweep.From, w.Sweep.To}
	} else {
		return errors.New("must be a list of widths, or {from, to} with from not above to")
	}
	if len(all) > maxWidths || len(all) > 0 && (slices.Min(all) < minWidth || slices.Max(all) > maxWidth) {
		return fmt.Errorf("must be at most %d widths, each from %d to %d", maxWidths, minWidth, maxWidth)
	}
	return nil
}

// Validate finds every mistake in a request that can be found without a page.
func (r Request) Validate() error {
	for _, kind := range r.Kinds {
		if !slices.Contains(Kinds, kind) {
			return fault.New(fault.Invalid, "%s is not a kind; use %s", scrub.Quote(kind), strings.Join(Kinds, ", "))
		}
	}
	for _, written := range r.Expect {
		if _, err := snapshot.ParseTarget(written, ""); err != nil {
			return err
		}
	}
	return nil
}

func (r Request) wants(kind string) bool {
	if kind == accessibility {
		return (r.Accessibility || slices.Contains(r.Kinds, kind)) && !slices.Contains(r.Ignore, kind)
	}
	return (len(r.Kinds) == 0 || slices.Contains(r.Kinds, kind)) && !slices.Contains(r.Ignore, kind)
}

func (r Request) ignoresWord(word string) bool {
	return slices.ContainsFunc(r.Ignore, func(entry string) bool { return strings.EqualFold(entry, word) })
}
