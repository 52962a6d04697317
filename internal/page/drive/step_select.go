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
		Summary:   "Choose an option of a select or a combobox",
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

// Run chooses, and reads the choice back.
func (s *SelectStep) Run(ctx context.Context, b *batch) (result StepResult, err error) {
	err = b.onTarget(ctx, s.target(), func(target snapshot.Element) error {
		e, f, err := b.control(ctx, target, "choice")
		remark := ""
		switch {
		case err != nil:
		case e.Ref == 0:
			err = fault.New(
				fault.NotActionable,
				"%s is not a select, combobox or listbox; click it, then click the option",
				target,
			)
		case f.Tag == "select":
			remark, err = b.selectNative(ctx, e, f, s.Value, s.Exact)
		default:
			remark, err = b.selectCustom(ctx, e, f, s.Value, s.Exact)
		}
		result = done("select", target, remark)
		return err
	})
	return result, err
}

type option struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

type choiceRequest struct {
	Ref    int      `json:"ref"`
	Values []string `json:"values"`
	Exact  bool     `json:"exact"`
}

type choice struct {
	verdict
	Refusal   string   `json:"refusal"`
	Wanted    string   `json:"wanted"`
	Options   []option `json:"options"`
	Unchanged bool     `json:"unchanged"`
}

type popupRequest struct {
	Ref   int    `json:"ref"`
	Value string `json:"value"`
}

type optionsScroll struct {
	FromTop bool `json:"fromTop"`
}

type optionsScrolled struct {
	Moved bool `json:"moved"`
}

var (
	jsChoose        = snapshot.Func1[choiceRequest, choice]("edit.choose")
	jsPopupOf       = snapshot.Func1[popupRequest, field]("edit.popupOf")
	jsScrollOptions = snapshot.Func1[optionsScroll, optionsScrolled]("edit.scrollOptions")
)

func (b *batch) listOptions(options []option, withValues bool) string {
	var list []string
	for _, o := range options {
		list = append(list, b.quote(o.Label, 80))
		if withValues {
			list[len(list)-1] += " (value " + b.quote(o.Value, 80) + ")"
		}
	}
	return strings.Join(list, ", ")
}

func (b *batch) selectNative(
	ctx context.Context,
	e snapshot.Element,
	f field,
	values []string,
	exact bool,
) (string, error) {
	if len(values) != 1 && !f.Multiple {
		return "", invalid("%s takes exactly one value", e)
	}
	if _, err := b.aim(ctx, e, intent{enabled: true}); err != nil {
		return "", err
	}
	chosen, read, err := askAfter(ctx, b, e, jsChoose, choiceRequest{Ref: e.Ref, Values: values, Exact: exact})
	if !read {
		return "", err
	}
	switch wanted := scrub.Quote(chosen.Wanted); {
	case chosen.Problem != "":
		return "", b.obstacleOf(ctx, e.Document, e, chosen.verdict)
	case chosen.Refusal == "missing":
		return "", obstacle{
			error: fault.New(
				fault.NotFound,
				"%s has no option %s; it offers %s",
				e,
				wanted,
				b.listOptions(chosen.Options, false),
			),
		}
	case chosen.Refusal == "disabled":
		return "", fault.New(fault.NotActionable, "the option %s of %s is disabled", wanted, e)
	case chosen.Refusal == "ambiguous":
		return "", fault.New(
			fault.Ambiguous,
			"%s could mean several options of %s; name one by its other name: %s",
			wanted,
			e,
			b.listOptions(chosen.Options, true),
		)
	case chosen.Unchanged:
		return ": unchanged", nil
	}
	b.unsettled = true
	stuck := func(now field) bool {
		return slices.EqualFunc(
			now.RawValues,
			chosen.Options,
			func(value string, o option) bool { return value == o.Value },
		)
	}
	after, read, err := b.readUntil(ctx, e, stuck)
	if read && !stuck(after) {
		return "", fault.New(fault.NotActionable, "%s did not keep the option, and shows %s", e, b.shown(after))
	}
	return " = " + b.listOptions(chosen.Options, false), final(err)
}

// selectCustom works an ARIA combobox or listbox as a person does: open it, click the option, and see that it took.
func (b *batch) selectCustom(
	ctx context.Context,
	e snapshot.Element,
	f field,
	values []string,
	exact bool,
) (string, error) {
	if len(values) == 1 && f.Value != "" && scrub.Fold(f.Value) == scrub.Fold(values[0]) && !f.Expanded {
		return ": unchanged", nil
	}
	var labels []string
	for i, value := range values {
		if f.Role != "listbox" && !f.Expanded {
			if err := b.clickOn(ctx, e); err != nil && i == 0 {
				return "", err
			} else if err != nil {
				return "", final(err)
			}
			b.settle(ctx)
		}
		picked, err := b.pickOption(ctx, e, f, value, exact)
		if err != nil {
			return "", final(err)
		}
		labels = append(labels, scrub.Quote(picked.Name))
		var read bool
		f, read, err = b.confirmOption(ctx, e, picked)
		if !read {
			return " = " + strings.Join(labels, ", "), final(err)
		}
	}
	return " = " + strings.Join(labels, ", "), nil
}

func (b *batch) pickOption(
	ctx context.Context,
	e snapshot.Element,
	f field,
	value string,
	exact bool,
) (picked snapshot.Element, err error) {
	var hint string
	find := func() error {
		popup, err := ask(ctx, b, e, jsPopupOf, popupRequest{Ref: e.Ref, Value: value})
		if err != nil {
			return err
		}
		within := ""
		if popup.Ref != 0 {
			within = fmt.Sprintf("e%d", popup.Ref)
		}
		target, _ := snapshot.ParseTarget("option "+scrub.Quote(popup.Text), within)
		target.Exact = exact
		if err := b.scrollToOption(ctx, e, target, f); err != nil {
			return err
		}
		if found, _ := b.Observer.Match(ctx, b.Tab(), target); found.Hint() != "" {
			hint = found.Hint()
		}
		return b.onTarget(ctx, target, func(option snapshot.Element) error {
			picked = option
			if state, _, _ := b.readBack(ctx, option); state.Selected && (f.Role == "listbox" || state.Multiple) {
				return nil // another click would take it off again
			}
			return b.clickOn(ctx, option)
		})
	}
	// A long list shows only what matches the text in its box.
	err = find()
	if fault.Is(err, fault.NotFound) && f.Tag == "input" && !f.Readonly {
		if err = b.enter(ctx, e, f, value, false); err == nil {
			b.settle(ctx)
			if err = find(); err != nil {
				_ = b.enter(ctx, e, f, f.Value, false)
			}
		}
	}
	if fault.Is(err, fault.NotFound) {
		return picked, fault.New(fault.NotFound, "%s has no option %s%s", e, scrub.Quote(value), hint)
	}
	return picked, err
}

// scrollToOption goes through a list that draws only the options in view, until a whole match is among them.
// A list that can be searched by typing is left alone.
func (b *batch) scrollToOption(ctx context.Context, e snapshot.Element, option snapshot.Target, f field) error {
	const maxScreens = 100
	whole := option
	whole.Exact = true
	for _, target := range []snapshot.Target{whole, option} {
		for screen := range maxScreens {
			found, err := b.Observer.Visible(ctx, b.Tab(), target)
			if err != nil || found.Total > 0 || f.Tag == "input" && !f.Readonly {
				return err
			}
			if list, err := ask(ctx, b, e, jsScrollOptions, optionsScroll{FromTop: screen == 0}); err != nil {
				return err
			} else if !list.Moved {
				break
			}
		}
	}
	return nil
}

// confirmOption looks for any sign that the option is now chosen: in the box's value or text, or on the option itself.
func (b *batch) confirmOption(ctx context.Context, e, picked snapshot.Element) (field, bool, error) {
	name := scrub.Fold(strings.TrimSuffix(picked.Name, "…"))
	took := func(f field) bool {
		shown := scrub.Fold(f.Value)
		if shown != "" && strings.Contains(name, shown) && !f.Expanded ||
			f.Role != "listbox" && strings.Contains(scrub.Fold(f.Value+" "+f.Text), name) {
			return true
		}
		state, read, _ := b.readBack(ctx, picked)
		return read && (state.Selected || state.Checked == "true")
	}
	f, read, err := b.readUntil(ctx, e, took)
	if read && !took(f) {
		return f, false, fault.New(
			fault.NotActionable,
			"%s was clicked, but %s does not show it as chosen",
			picked.Label(),
			e,
		)
	}
	return f, read, err
}
