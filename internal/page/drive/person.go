package drive

import (
	"context"

	"sightline/internal/base/fault"
)

// This file holds what a person at the workbench needs of the driver, beyond what an agent does.

// Files answers a chooser.
type Files struct {
	Files []File `json:"files,omitzero" jsonschema:"None cancels the chooser."`
}

// ChooseFiles answers the file chooser that a person has opened.
func (d *Driver) ChooseFiles(ctx context.Context, chosen Files) error {
	input := d.Tab().AskedForFiles(true)
	if len(chosen.Files) == 0 {
		return nil
	} else if input == nil {
		return fault.New(fault.Conflict, "the page asks for no file now")
	}
	step := Step{Action: &UploadStep{Locator: Locate("input", ""), Files: chosen.Files}}
	if _, err := step.Validate(); err != nil {
		return err
	}
	var described []map[string]string
	for _, file := range chosen.Files {
		described = append(described, map[string]string{"name": file.Name, "type": typeOf(file.Name)})
	}
	d.noteChosenFiles(chosen.Files)
	if err := stage(ctx, input.Document(), chosen.Files); err != nil {
		return err
	}
	return input.Call(ctx, nil, "upload.attach", described)
}
