package drive

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/snapshot"
)

func init() {
	register[SelectStep](Kind{
		Name:      "select",
		Summary:   "Choose an option of any dropdown or list",
		Arguments: "target value...",
	})
}

// SelectStep chooses options of a dropdown.
type SelectStep struct {
	Locator
	Value Values `json:"value,omitzero" jsonschema:"An option's label or value; a list for a multiple select."`
}

// Validate checks the fields.
func (s *SelectStep) Validate() error {
	if s.Target == "" {
		return invalid("select needs target")
	}
	if s.Value == nil {
		return invalid("select needs value")
	}
	return nil
}

// foundDropdown has no Control if the target stands for no dropdown.
type foundDropdown struct {
	verdict
	Control int `json:"control"`
	// Box is what a person sees of one that the page draws itself.
	Box      int  `json:"box"`
	Native   bool `json:"native"`
	Multiple bool `json:"multiple"`
}

type option struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// refusal says why a caller's words chose no option.
type refusal struct {
	// Reason is "missing", "disabled" or "ambiguous".
	Reason string `json:"reason"`
	Wanted string `json:"wanted"`
	// Options are the first of Total: those on offer, or those that the words could mean.
	Options []option `json:"options"`
	Total   int      `json:"total"`
}

type nativeChoice struct {
	Ref    int      `json:"ref"`
	Values []string `json:"values"`
	Exact  bool     `json:"exact"`
}

type nativeOutcome struct {
	verdict
	Refusal   *refusal `json:"refusal"`
	Chosen    []option `json:"chosen"`
	Unchanged bool     `json:"unchanged"`
}

var (
	jsFindDropdown = snapshot.Func1[onElement, foundDropdown]("choosing.begin")
	jsChooseNative = snapshot.Func1[nativeChoice, nativeOutcome]("options.chooseNative")
)

// Run chooses, and reads the choice back.
func (s *SelectStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	var result StepResult
	err := b.onTarget(ctx, s.target(), func(target snapshot.Element) error {
		remark, err := s.choose(ctx, b, target)
		result = done("select", target, remark)
		return err
	})
	return result, err
}

func (s *SelectStep) choose(ctx context.Context, b *batch, target snapshot.Element) (remark string, err error) {
	found, err := ask(ctx, b, target, jsFindDropdown, onElement{Ref: target.Ref})
	if err != nil {
		return "", err
	}
	if err := b.obstacleOf(ctx, target.Document, target, found.verdict); err != nil {
		return "", err
	}
	if found.Control == 0 {
		const advice = "%s is not a select, combobox or listbox; click it, then click the option"
		return "", fault.New(fault.NotActionable, advice, target)
	}

	if !found.Native {
		d := dropdown{
			batch:   b,
			control: withRef(target, found.Control),
			box:     withRef(target, found.Box),
			exact:   s.Exact,
		}
		return d.chooseAll(ctx, s.Value)
	}
	if len(s.Value) != 1 && !found.Multiple {
		return "", invalid("%s takes exactly one value", target)
	}
	return s.chooseNative(ctx, b, withRef(target, found.Control))
}

func (s *SelectStep) chooseNative(ctx context.Context, b *batch, e snapshot.Element) (remark string, err error) {
	if _, err := b.aim(ctx, e, intent{enabled: true}); err != nil {
		return "", err
	}
	outcome, read, err := askAfter(ctx, b, e, jsChooseNative, nativeChoice{Ref: e.Ref, Values: s.Value, Exact: s.Exact})
	if !read {
		return "", err
	}

	switch {
	case outcome.Problem != "":
		return "", b.obstacleOf(ctx, e.Document, e, outcome.verdict)
	case outcome.Refusal != nil && outcome.Refusal.Reason == "missing":
		return "", obstacle{error: outcome.Refusal.of(e)} // the page may still be filling the list
	case outcome.Refusal != nil:
		return "", outcome.Refusal.of(e)
	case outcome.Unchanged:
		return ": unchanged", nil
	}

	b.unsettled = true
	kept := func(now field) bool {
		return slices.EqualFunc(
			now.RawValues,
			outcome.Chosen,
			func(value string, o option) bool { return value == o.Value },
		)
	}
	after, read, err := b.readUntil(ctx, e, kept)
	if read && !kept(after) {
		return "", fault.New(fault.NotActionable, "%s did not keep the option, and shows %s", e, b.shown(after))
	}
	return " = " + listOptions(outcome.Chosen, false), final(err)
}

// of is the error for a dropdown.
func (r refusal) of(e snapshot.Element) error {
	wanted := scrub.Quote(r.Wanted)
	switch r.Reason {
	case "disabled":
		return fault.New(fault.NotActionable, "the option %s of %s is disabled", wanted, e)
	case "ambiguous":
		if areAlike := len(slices.Compact(slices.Clone(r.Options))) == 1; areAlike {
			const advice = "%s has %d options called %s; click it, then click the one that you mean"
			return fault.New(fault.Ambiguous, advice, e, r.Total, quoteLabel(r.Options[0].Label))
		}
		const advice = "%s could mean several options of %s; name one by its other name: %s"
		return fault.New(fault.Ambiguous, advice, wanted, e, listOptions(r.Options, true))
	}

	if r.Total == 0 {
		return fault.New(fault.NotFound, "%s has no option %s", e, wanted)
	}
	offered := listOptions(r.Options, false)
	if more := r.Total - len(r.Options); more > 0 {
		offered += fmt.Sprintf(", and %d more", more)
	}
	return fault.New(fault.NotFound, "%s has no option %s; it offers %s", e, wanted, offered)
}

func listOptions(options []option, withValues bool) string {
	var list []string
	for _, o := range options {
		text := quoteLabel(o.Label)
		if withValues && o.Value != o.Label {
			text += " (value " + quoteLabel(o.Value) + ")"
		}
		list = append(list, text)
	}
	return strings.Join(list, ", ")
}

func quoteLabel(label string) string { return scrub.Quote(scrub.Untrusted(label, 80)) }
