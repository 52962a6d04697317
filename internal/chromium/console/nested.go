package console

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

// These bound how much of one message is written out.
const (
	maxDepth           = 4
	maxOpenedObjects   = 12
	maxFields          = 12
	maxInnerTextLength = 200
	maxPropertiesBytes = 1 << 20
)

// isNested reports an object whose preview hides the objects in it.
func isNested(object *runtime.RemoteObject) bool {
	if !hasPlainPreview(object) {
		return false
	}
	return slices.ContainsFunc(object.Preview.Properties, func(p *runtime.PropertyPreview) bool {
		return p.Type == "object" && (p.Subtype == "" || p.Subtype == "array")
	})
}

// Whole is Text with the objects inside its objects written out, as they are now. No code of the page runs.
// Once the page has gone, it is Text.
func (e Entry) Whole(ctx context.Context) string {
	if e.arguments == nil {
		return e.Text
	}
	ctx = devtools.WithReplyLimit(ctx, maxPropertiesBytes)
	writer := objectWriter{session: e.session}
	text := format(e.arguments, func(object *runtime.RemoteObject) string { return writer.write(ctx, object, 0) })
	return scrub.Clip(text, MaxTextLength)
}

// objectWriter writes out the objects of one message.
type objectWriter struct {
	session *devtools.Session
	opened  int
}

func (w *objectWriter) write(ctx context.Context, object *runtime.RemoteObject, depth int) string {
	switch {
	case object.Type == "string" && depth > 0:
		return scrub.Quote(scrub.Clip(Describe(object), maxInnerTextLength))
	case object.Type == "function":
		return "function"
	case !isNested(object), depth == maxDepth, w.opened == maxOpenedObjects:
		return Describe(object)
	}

	w.opened++
	params := runtime.GetPropertiesParams{
		ObjectID:        object.ObjectID,
		OwnProperties:   new(true),
		GeneratePreview: new(true),
	}
	got, err := devtools.Call(ctx, w.session, runtime.GetProperties, params)
	if err != nil {
		return Describe(object) // the preview is still true, and shows that more lies within
	}

	isArray := object.Subtype == "array"
	var fields []string
	for _, property := range got.Result {
		if !property.Enumerable || property.Value == nil {
			continue
		}
		if len(fields) == maxFields {
			fields = append(fields, "…")
			break
		}
		fields = append(fields, field(isArray, property.Name, w.write(ctx, property.Value, depth+1)))
	}
	return bracket(isArray, fields)
}
