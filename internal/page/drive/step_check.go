package drive

import (
	"context"
	"strconv"

	"sightline/internal/base/fault"
	"sightline/snapshot"
)

func init() {
	register[CheckBoxStep](Kind{Name: "check", Summary: "Set a checkbox, switch or radio button", Arguments: "target"})
}

// CheckBoxStep sets a checkbox, a switch or a radio button.
type CheckBoxStep struct {
	Locator
	Checked *bool `json:"checked,omitzero" jsonschema:"Whether it is to be checked; false unticks."`
}

// Validate checks the fields.
func (s *CheckBoxStep) Validate() error {
	if s.Target == "" {
		return invalid("check needs target")
	}
	return nil
}

// Run clicks the control unless it is as wanted, and reads it back.
func (s *CheckBoxStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	checked := s.Checked == nil || *s.Checked
	verb := "check"
	if !checked {
		verb = "uncheck"
	}

	var result StepResult
	err := b.onTarget(ctx, s.target(), func(target snapshot.Element) error {
		remark, err := b.setChecked(ctx, target, checked)
		result = done(verb, target, remark)
		return err
	})
	return result, err
}

func (b *batch) setChecked(ctx context.Context, target snapshot.Element, checked bool) (remark string, err error) {
	toggle, before, err := b.control(ctx, target, "toggle")
	if err != nil {
		return "", err
	}
	if toggle.Ref == 0 {
		return "", fault.New(
			fault.NotActionable,
			"%s is not a checkbox, switch or radio button; use click on it",
			target,
		)
	}

	wanted := strconv.FormatBool(checked)
	hasNoState := before.Checked == ""
	if before.Checked == wanted || (hasNoState && !checked) {
		return ": unchanged", nil
	}
	if !checked && before.Role == "radio" {
		return "", fault.New(fault.NotActionable, "%s cannot be unchecked; check another of its group", target)
	}

	if err := b.clickOn(ctx, toggle); err != nil {
		return "", err
	}
	after, read, err := b.readUntil(ctx, toggle, func(now field) bool { return now.Checked != before.Checked })

	// A mixed box takes two clicks to reach one of its states.
	wentTheOtherWay := before.Checked == "mixed" && after.Checked != "mixed" && after.Checked != wanted
	if read && wentTheOtherWay {
		if err := b.clickOn(ctx, toggle); err != nil {
			return "", final(err)
		}
		after, read, err = b.readUntil(ctx, toggle, func(now field) bool { return now.Checked == wanted })
	}

	switch {
	case err != nil:
		return "", final(err)
	case !read:
		return ": it then left the page", nil
	case after.Checked != wanted:
		return "", fault.New(fault.NotActionable, "%s was clicked, but the page did not let it change", target)
	}
	return "", nil
}
