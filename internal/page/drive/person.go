package drive

import (
	"context"
	"errors"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/inpage"
)

var jsCancelChooser = inpage.Func[inpage.Nothing]("person.cancelChooser")

// Files answers a chooser.
type Files struct {
	Files []File `json:"files,omitzero" jsonschema:"None cancels the chooser."`
}

// ChooseFiles answers the file chooser that a person has opened.
func (d *Driver) ChooseFiles(ctx context.Context, chosen Files) error {
	if len(chosen.Files) == 0 {
		return d.cancelChooser(ctx)
	}
	upload := UploadStep{Locator: Locate("input", ""), Files: chosen.Files}
	if err := upload.Validate(); err != nil {
		return err
	}
	input := d.Tab().TakePersonsChooser()
	if input == nil {
		return fault.New(fault.Conflict, "the page asks for no file now")
	}

	if err := attach(ctx, input, "the page's file input", chosen.Files); err != nil {
		return err
	}
	d.noteChosenFiles(chosen.Files)
	return nil
}

func (d *Driver) cancelChooser(ctx context.Context) error {
	input := d.Tab().TakePersonsChooser()
	if input == nil {
		return nil
	}
	if _, err := jsCancelChooser(ctx, input); err != nil && !errors.Is(err, browser.ErrGone) {
		return err
	}
	return nil
}
