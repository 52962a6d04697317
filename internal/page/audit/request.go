package audit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/internal/base/fault"
	"sightline/internal/base/schema"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

const (
	minWidth  = 240
	maxWidth  = 3840
	maxWidths = 12
)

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

var errWidthsForm = errors.New("must be a list of widths, or {from, to} with from not above to")

// UnmarshalJSON also reads the command line's forms, "320..1400" and "375,768".
func (w *Widths) UnmarshalJSON(data []byte) error {
	*w = Widths{}
	var err error
	switch jsontext.Value(data).Kind() {
	case '{':
		err = json.Unmarshal(data, &w.Sweep, json.RejectUnknownMembers(true))
	case '"':
		var text string
		err = json.Unmarshal(data, &text)
		if err == nil {
			err = w.parse(text)
		}
	case '0':
		err = w.parse(string(data))
	default:
		err = json.Unmarshal(data, &w.List)
	}
	if err != nil {
		return errWidthsForm
	}
	return w.checkLimits()
}

func (w *Widths) parse(text string) error {
	if from, to, isSweep := strings.Cut(text, ".."); isSweep {
		ends, err := parseNumbers([]string{from, to})
		if err != nil {
			return err
		}
		w.Sweep = &Range{From: ends[0], To: ends[1]}
		return nil
	}
	list, err := parseNumbers(strings.Split(text, ","))
	w.List = list
	return err
}

func parseNumbers(texts []string) ([]int, error) {
	var numbers []int
	for _, text := range texts {
		number, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

func (w *Widths) checkLimits() error {
	widths := w.List
	if w.Sweep != nil {
		if w.Sweep.From > w.Sweep.To {
			return errWidthsForm
		}
		widths = []int{w.Sweep.From, w.Sweep.To}
	}
	isOutside := func(width int) bool { return width < minWidth || width > maxWidth }
	if len(widths) > maxWidths || slices.ContainsFunc(widths, isOutside) {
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

func (r Request) isSweep() bool { return r.Widths.Sweep != nil }

func (r Request) hasSeveralWidths() bool { return r.isSweep() || len(sortedSet(r.Widths.List)) > 1 }

func (r Request) wants(kind string) bool {
	switch {
	case slices.Contains(r.Ignore, kind):
		return false
	case slices.Contains(r.Kinds, kind):
		return true
	case kind == accessibility:
		return r.Accessibility
	}
	return len(r.Kinds) == 0
}

func (r Request) ignoresWord(word string) bool {
	return slices.ContainsFunc(r.Ignore, func(entry string) bool { return strings.EqualFold(entry, word) })
}
