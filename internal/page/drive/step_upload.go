package drive

import (
	"context"
	"fmt"
	"time"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/snapshot"
)

func init() {
	register[UploadStep](Kind{
		Name:      "upload",
		Summary:   "Give files to a file input, or to the button that opens one, or drop them",
		Arguments: "target files...",
	})
}

// UploadStep gives files to the page.
type UploadStep struct {
	Locator
	Drop  bool   `json:"drop,omitzero" jsonschema:"Drop the files on the target."`
	Files []File `json:"files,omitzero" jsonschema:"A list of {name, content_base64}. The CLI and stdio also take paths."`
}

// extraTime allows a second for each MiB.
func (s *UploadStep) extraTime() time.Duration {
	size := 0
	for _, file := range s.Files {
		size += len(file.Content)
	}
	return time.Duration(size>>20) * time.Second
}

// Validate checks the fields.
func (s *UploadStep) Validate() error {
	if s.Target == "" {
		return invalid("upload needs target")
	}
	if s.Files == nil {
		return invalid("upload needs files")
	}
	for _, file := range s.Files {
		if err := file.validate(); err != nil {
			return err
		}
	}
	return nil
}

// Run hands the files over.
func (s *UploadStep) Run(ctx context.Context, b *batch) (StepResult, error) {
	count := fmt.Sprintf(": %d file(s)", len(s.Files))
	var result StepResult
	err := b.onTarget(ctx, s.target(), func(target snapshot.Element) error {
		if s.Drop {
			result = done("drop on", target, count)
			return b.drop(ctx, target, s.Files)
		}

		result = done("upload to", target, count)
		input, err := b.fileInput(ctx, target)
		if err != nil {
			return err
		}
		return attach(ctx, input, target.String(), s.Files)
	})
	return result, err
}

var jsDropFiles = snapshot.Func1[onElement, bool]("upload.drop")

func (b *batch) drop(ctx context.Context, target snapshot.Element, files []File) error {
	if _, err := b.aim(ctx, target, intent{enabled: true}); err != nil {
		return err
	}
	if err := stage(ctx, target.Document, files); err != nil {
		return err
	}

	taken, read, err := askAfter(ctx, b, target, jsDropFiles, onElement{Ref: target.Ref})
	if read && !taken {
		return fault.New(fault.NotActionable, "%s does not accept a drop of files", target)
	}
	return err
}

// fileInput is the target's own file input, or else the one whose chooser a click on it opens.
func (b *batch) fileInput(ctx context.Context, target snapshot.Element) (*browser.Element, error) {
	own, _, err := b.control(ctx, target, "file")
	if err != nil {
		return nil, err
	}
	if own.Ref != 0 {
		input, err := jsElementOfRef(ctx, own.Document, own.Ref)
		return &input, err
	}

	input, err := b.Tab().FileChooser(ctx, func() error { return b.clickOn(ctx, target) })
	if err == nil && input == nil {
		return nil, fault.New(
			fault.NotActionable,
			"%s was clicked, but opened no file chooser; name the file input or its button",
			target,
		)
	}
	return input, err
}
