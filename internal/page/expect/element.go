package expect

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
	"sightline/snapshot"
)

// Field is what a control holds.
type Field struct {
	Value string
	// OptionValues are the values, as against the labels, of the chosen options of a select.
	OptionValues []string
	// Checked is "true", "false", "mixed", or "" for what cannot be checked.
	Checked string
	Secret  bool
}

type elementState struct {
	Gone    bool `json:"gone"`
	Enabled bool `json:"enabled"`
	Focused bool `json:"focused"`
	// Attributes has those that were asked for and are present.
	Attributes map[string]string `json:"attributes"`
}

var jsStateOf = inpage.Func2[int, []string, elementState]("state.of")

// onElement judges the one element that the target matches.
func (j judge) onElement(ctx context.Context, e snapshot.Element) (string, error) {
	unmet, err := firstUnmet(
		ctx,
		func(ctx context.Context) (string, error) { return j.text(ctx, &e) },
		func(ctx context.Context) (string, error) { return j.state(ctx, e) },
		func(ctx context.Context) (string, error) { return j.styles(ctx, e) },
		func(ctx context.Context) (string, error) { return j.field(ctx, e) },
	)
	if err != nil && e.Document.Gone() {
		return leftThePage(e), nil
	}
	return unmet, err
}

func leftThePage(e snapshot.Element) string { return e.String() + " left the page while it was read" }

func (j judge) state(ctx context.Context, e snapshot.Element) (string, error) {
	if !j.asksOfState() {
		return "", nil
	}
	names := slices.AppendSeq([]string{}, maps.Keys(j.Attributes))
	now, err := jsStateOf(ctx, e.Document, e.Ref, names)
	if err != nil {
		return "", err
	}
	return j.unmetState(e, now), nil
}

func (c Condition) unmetState(e snapshot.Element, now elementState) string {
	switch {
	case now.Gone:
		return leftThePage(e)
	case c.Enabled != nil && *c.Enabled != now.Enabled:
		return fmt.Sprintf("%s has enabled=%t", e, now.Enabled)
	case c.Focused != nil && *c.Focused != now.Focused:
		return fmt.Sprintf("%s has focused=%t", e, now.Focused)
	}

	for _, name := range slices.Sorted(maps.Keys(c.Attributes)) {
		wanted := c.Attributes[name]
		value, isPresent := now.Attributes[name]
		if !isPresent && wanted != nil {
			return fmt.Sprintf("%s has no attribute %s", e, scrub.Quote(name))
		}
		if isPresent && (wanted == nil || value != *wanted) {
			return fmt.Sprintf("%s has %s=%s", e, scrub.Line(name, 60), quote(value))
		}
	}
	return ""
}

func (j judge) styles(ctx context.Context, e snapshot.Element) (string, error) {
	if len(j.CSS) == 0 {
		return "", nil
	}
	unmet, err := j.Finder.Unmet(ctx, e, j.CSS, nil)
	if err != nil || len(unmet) == 0 {
		return "", err
	}
	return fmt.Sprintf("on %s, %s", e, unmet[0]), nil
}

func (j judge) field(ctx context.Context, e snapshot.Element) (string, error) {
	if !j.asksOfField() {
		return "", nil
	}
	now, err := j.ReadField(ctx, e)
	if err != nil {
		return "", err
	}
	return j.unmetField(e, now), nil
}

func (c Condition) unmetField(e snapshot.Element, now *Field) string {
	switch {
	case now == nil:
		return leftThePage(e)
	case c.Checked != nil && now.Checked == "":
		return fmt.Sprintf("%s is not something that can be checked", e)
	case c.Checked != nil && now.Checked != strconv.FormatBool(*c.Checked):
		return fmt.Sprintf("%s has checked=%s", e, now.Checked)
	case c.Value == nil || now.holds(c.Value):
		return ""
	case now.Secret && now.Value != "":
		return fmt.Sprintf("%s holds %s", e, scrub.Hidden)
	}
	return fmt.Sprintf("%s holds %s", e, quote(now.Value))
}

func (f Field) holds(values []string) bool {
	matchesOptions := f.OptionValues != nil && slices.Equal(f.OptionValues, values)
	return matchesOptions || f.Value == strings.Join(values, ", ")
}
