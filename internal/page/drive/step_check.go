package drive

import (
	"context"
	"strconv"

	"sightline/internal/base/fault"
	"sightline/snapshot"
)

func init() {
	register[CheckBoxStep](Kind{
		Name:      "check",
		Summary:   "Set a checkbox, switch or radio button",
		Arguments: "target",
	})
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
func (s *CheckBoxStep) Run(ctx context.Context, b *batch) (result StepResult, err error) {
	wanted := strconv.FormatBool(s.Checked == nil || *s.Checked)
	verb := map[string]string{"true": "check", "false": "uncheck"}[wanted]
	err = b.onTarget(ctx, s.target(), func(target snapshot.Element) error {
		e, f, err := b.control(ctx, target, "toggle")
		result = done(verb, target, "")
		switch {
		case err != nil:
			return err
		case e.Ref == 0:
			return fault.New(
				fault.NotActionable,
				"%s is not a checkbox, switch or radio button; use click on it",
				target,
			)
		case f.Checked == wanted || f.Checked == "" && wanted == "false":
			result.Text += ": unchanged"
			return nil
		case wanted == "false" && f.Role == "radio":
			return fault.New(fault.NotActionable, "%s cannot be unchecked; check another of its group", target)
		}
		if err := b.clickOn(ctx, e); err != nil {
			return err
		}
		after, read, err := b.readUntil(
			ctx,
			e,
			func(now field) bool { return now.Checked == wanted || now.Checked != f.Checked },
		)
		// A mixed box takes two clicks to reach one of its states.
		if read && f.Checked == "mixed" && after.Checked != wanted && after.Checked != f.Checked {
			if err = b.clickOn(ctx, e); err == nil {
				after, read, err = b.readUntil(ctx, e, func(now field) bool { return now.Checked == wanted })
			}
		}
		if err == nil && !read {
			result.Text += ": it then left the page"
		} else if err == nil && after.Checked != wanted {
			return fault.New(fault.NotActionable, "%s was clicked, but the page did not let it change", target)
		}
		return final(err)
	})
	return result, err
}
