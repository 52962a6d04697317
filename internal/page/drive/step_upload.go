package drive

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"path"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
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

// File is one file to upload.
type File struct {
	Name    string `json:"name"`
	Content string `json:"content_base64" bulk:"true"`

	// byPath marks a file of a recording that was too large to keep. A check file names it by its path.
	byPath bool
}

// MarshalJSONTo writes only the name of a file whose content was not kept.
func (f File) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if f.byPath {
		return json.MarshalEncode(encoder, f.Name)
	}
	type plain File
	return json.MarshalEncode(encoder, plain(f))
}

// extraTime allows a second for each MiB.
func (s *UploadStep) extraTime() (extra time.Duration) {
	for _, file := range s.Files {
		extra += time.Duration(len(file.Content)>>20) * time.Second
	}
	return extra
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
		if file.Name == "" || strings.ContainsAny(file.Name, `/\`) {
			return invalid("each file needs a name with no folder in it, not %s", scrub.Quote(file.Name))
		}
		if _, err := io.Copy(
			io.Discard,
			base64.NewDecoder(base64.StdEncoding, strings.NewReader(file.Content)),
		); err != nil {
			return invalid("the content_base64 of %s is not base64: %v", scrub.Quote(file.Name), err)
		}
	}
	return nil
}

// Go's own table of types is short where the system has none.
var commonTypes = map[string]string{
	".txt": "text/plain",
	".csv": "text/csv",
	".zip": "application/zip",
	".md":  "text/markdown",
}

func typeOf(name string) string {
	extension := strings.ToLower(path.Ext(name))
	if known, ok := commonTypes[extension]; ok {
		return known
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(extension), ";")
	return kind
}

// Run hands the files over.
func (s *UploadStep) Run(ctx context.Context, b *batch) (result StepResult, err error) {
	files := []map[string]string{}
	for _, file := range s.Files {
		files = append(files, map[string]string{"name": file.Name, "type": typeOf(file.Name)})
	}
	err = b.onTarget(ctx, s.target(), func(target snapshot.Element) error {
		if s.Drop {
			result = done("drop on", target, fmt.Sprintf(": %d file(s)", len(files)))
			return b.drop(ctx, target, s.Files, files)
		}
		input, err := b.fileInput(ctx, target)
		if err != nil {
			return err
		}
		if err := stage(ctx, input.Document(), s.Files); err != nil {
			return err
		}
		var outcome struct {
			Refusal  string `json:"refusal"`
			Attached int    `json:"attached"`
		}
		ctx, cancel := b.Tab().UntilLeaving(ctx)
		defer cancel()
		result = done("upload to", target, fmt.Sprintf(": %d file(s)", len(files)))
		switch err := input.Call(ctx, &outcome, "upload.attach", files); {
		case errors.Is(err, browser.ErrGone): // choosing a file has submitted the form
		case err != nil:
			return err
		case outcome.Refusal != "":
			return fault.New(fault.NotActionable, "%s takes only one file", target)
		case outcome.Attached != len(files):
			return fault.New(fault.NotActionable, "%s did not take the files", target)
		}
		return nil
	})
	return result, err
}

func (b *batch) drop(ctx context.Context, target snapshot.Element, files []File, described []map[string]string) error {
	if _, err := b.aim(ctx, target, intent{enabled: true}); err != nil {
		return err
	}
	if err := stage(ctx, target.Document, files); err != nil {
		return err
	}
	var outcome struct {
		verdict
		Taken bool `json:"taken"`
	}
	read, err := b.askAfter(ctx, target, &outcome, "upload.drop", snapshot.Args{"files": described})
	if read && !outcome.Taken {
		return fault.New(fault.NotActionable, "%s does not accept a drop of files", target)
	}
	return final(err)
}

// stage sends the files to a document in parts, since one large message is copied many times on its way.
func stage(ctx context.Context, d *browser.Document, files []File) error {
	const partLength = 512 << 10 // a multiple of 4, so that each part is base64 by itself
	if err := d.Call(ctx, nil, "upload.begin", len(files)); err != nil {
		return err
	}
	for i, file := range files {
		for rest := lineEnds.Replace(file.Content); rest != ""; {
			part := rest[:min(len(rest), partLength)]
			if err := d.Call(ctx, nil, "upload.add", i, part); err != nil {
				return err
			}
			rest = rest[len(part):]
		}
	}
	return nil
}

// The base64 command wraps its lines.
var lineEnds = strings.NewReplacer("\r", "", "\n", "")

// fileInput is the target's own file input, or else the one whose chooser a click on it opens.
func (b *batch) fileInput(ctx context.Context, target snapshot.Element) (*browser.Element, error) {
	e, _, err := b.control(ctx, target, "file")
	if err != nil {
		return nil, err
	} else if e.Ref != 0 {
		input, err := e.Document.Element(ctx, "refs.element", e.Ref)
		return &input, err
	}
	input, err := b.Tab().FileChooser(ctx, func() error { return b.clickOn(ctx, target) })
	if err == nil && input == nil {
		err = fault.New(
			fault.NotActionable,
			"%s was clicked, but opened no file chooser; name the file input or its button",
			target,
		)
	}
	return input, err
}
