package drive

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
	"sightline/internal/inpage"
)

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

func (f File) validate() error {
	if f.Name == "" || strings.ContainsAny(f.Name, `/\`) {
		return invalid("each file needs a name with no folder in it, not %s", scrub.Quote(f.Name))
	}
	content := base64.NewDecoder(base64.StdEncoding, strings.NewReader(f.Content))
	if _, err := io.Copy(io.Discard, content); err != nil {
		return invalid("the content_base64 of %s is not base64: %v", scrub.Quote(f.Name), err)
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

type fileLabel struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

type attachment struct {
	TakesOnlyOne bool `json:"takesOnlyOne"`
	Attached     int  `json:"attached"`
}

var (
	jsBeginFiles  = inpage.Func1[[]fileLabel, inpage.Nothing]("upload.begin")
	jsAddFilePart = inpage.Func2[int, string, inpage.Nothing]("upload.add")
	jsAttachFiles = inpage.Func[attachment]("upload.attach")
)

// The base64 command wraps its lines.
var lineEnds = strings.NewReplacer("\r", "", "\n", "")

// stage sends the files to a document in parts, since one large message is copied many times on its way.
func stage(ctx context.Context, document *browser.Document, files []File) error {
	const partLength = 512 << 10 // a multiple of 4, so that each part is base64 by itself

	var labels []fileLabel
	for _, file := range files {
		labels = append(labels, fileLabel{Name: file.Name, Type: typeOf(file.Name)})
	}
	if labels == nil {
		labels = []fileLabel{} // no files empty an input
	}
	if _, err := jsBeginFiles(ctx, document, labels); err != nil {
		return err
	}

	for i, file := range files {
		content := lineEnds.Replace(file.Content)
		for start := 0; start < len(content); start += partLength {
			part := content[start:min(len(content), start+partLength)]
			if _, err := jsAddFilePart(ctx, document, i, part); err != nil {
				return err
			}
		}
	}
	return nil
}

// attach gives files to a file input, which messages call by a name.
func attach(ctx context.Context, input *browser.Element, name string, files []File) error {
	if err := stage(ctx, input.Document(), files); err != nil {
		return err
	}

	ctx, cancel := input.Document().Tab().UntilLeaving(ctx)
	defer cancel()
	outcome, err := jsAttachFiles(ctx, input)
	switch {
	case errors.Is(err, browser.ErrGone):
		return nil // choosing a file has submitted the form
	case err != nil:
		return err
	case outcome.TakesOnlyOne:
		return fault.New(fault.NotActionable, "%s takes only one file", name)
	case outcome.Attached != len(files):
		return fault.New(fault.NotActionable, "%s did not take the files", name)
	}
	return nil
}
