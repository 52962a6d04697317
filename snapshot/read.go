package snapshot

import (
	"context"
	"strings"

	"sightline/browser"
	"sightline/internal/base/incomplete"
	"sightline/internal/base/scrub"
)

const tooDeep = "elements that are nested too deep could not be read"

// Reading is the visible text of a page or of an element, with white space collapsed.
// Preformatted text and code editors keep their lines. The values of fields are not part of it.
type Reading struct {
	Text string
	// Incomplete names the frames whose text is missing.
	Incomplete incomplete.List
}

// piece is a part of a document's text. One of its fields is set.
type piece struct {
	Text  string `json:"text"`
	Lines string `json:"lines"`
	Frame *frame `json:"frame"`
}

type readReply struct {
	Pieces  []piece `json:"pieces"`
	TooDeep bool    `json:"tooDeep"`
}

var (
	jsRead  = Func1[int, readReply]("reading.read")
	jsStamp = Func[string]("reading.stamp")
)

// Read gives the text of the tab's page with its frames, or that of one element.
func (o *Observer) Read(ctx context.Context, tab *browser.Tab, scope *Element) (Reading, error) {
	var reading Reading
	var err error
	if scope != nil {
		reading, err = o.read(ctx, scope.Document, scope.Ref)
	} else {
		reading, err = OnTop(ctx, tab, func(top *browser.Document) (Reading, error) { return o.read(ctx, top, 0) })
	}
	reading.Text = strings.Trim(reading.Text, "\n")
	return reading, err
}

// Text is Read for a caller that needs all of the text. If some is missing, the error is an ErrIncomplete.
func (o *Observer) Text(ctx context.Context, tab *browser.Tab, scope *Element) (string, error) {
	reading, err := o.Read(ctx, tab, scope)
	if err == nil && len(reading.Incomplete) > 0 {
		err = errIncomplete("what text the page shows", reading.Incomplete)
	}
	return reading.Text, err
}

// Stamp gives a value that changes when a document shows any sign of change.
func (o *Observer) Stamp(ctx context.Context, d *browser.Document) (string, error) {
	return jsStamp(ctx, o, d)
}

func (o *Observer) read(ctx context.Context, d *browser.Document, scope int) (Reading, error) {
	reply, err := jsRead(ctx, o, d, scope)
	if err != nil {
		return Reading{}, err
	}
	var missing incomplete.List
	if reply.TooDeep {
		missing.Add(tooDeep)
	}

	readFrame := func(ctx context.Context, child *browser.Document) (Reading, error) { return o.read(ctx, child, 0) }
	var whole strings.Builder
	for _, part := range reply.Pieces {
		switch {
		case part.Frame != nil:
			inner, _ := inFrame(ctx, d, *part.Frame, &missing, readFrame) // a frame that failed is in missing
			missing.Merge(inner.Incomplete)
			appendText(&whole, inner.Text)
		case part.Lines != "":
			appendText(&whole, "\n"+scrub.Lines(part.Lines)+"\n")
		default:
			appendText(&whole, scrub.Flatten(part.Text))
		}
	}
	return Reading{Text: whole.String(), Incomplete: missing}, nil
}

// appendText leaves one space or one line break between two texts.
func appendText(whole *strings.Builder, text string) {
	switch {
	case text == "" || whole.Len() == 0:
	case strings.HasSuffix(whole.String(), "\n"):
		text = strings.TrimPrefix(text, "\n")
	case !strings.HasPrefix(text, "\n"):
		whole.WriteByte(' ')
	}
	whole.WriteString(text)
}
