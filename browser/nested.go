package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

// A message's objects are opened to this depth, with this many questions to the page at most, and this many fields each.
const maxNesting, maxOpened, maxFields = 4, 12, 12

func isNested(object *runtime.RemoteObject) bool {
	isPlain := object.Preview != nil && (object.Subtype == "" || object.Subtype == "array")
	return isPlain && slices.ContainsFunc(object.Preview.Properties, func(p *runtime.PropertyPreview) bool {
		return p.Type == "object" && (p.Subtype == "" || p.Subtype == "array")
	})
}

// Whole is Text with the objects inside its objects written out, as they are now. No code of the page runs.
// Once the page has gone, it is Text.
func (e ConsoleEntry) Whole(ctx context.Context) string {
	if e.arguments == nil {
		return e.Text
	}
	opened := 0
	var open func(object *runtime.RemoteObject, depth int) string
	open = func(object *runtime.RemoteObject, depth int) string {
		if object.Type == "string" && depth > 0 {
			return scrub.Quote(scrub.Clip(describe(object), 200))
		} else if object.Type == "function" {
			return "function"
		} else if !isNested(object) || depth == maxNesting || opened == maxOpened {
			return describe(object)
		}
		opened++
		got, err := devtools.Call(
			WithReplyLimit(ctx, 1<<20),
			e.session,
			runtime.GetProperties,
			runtime.GetPropertiesParams{
				ObjectID:        object.ObjectID,
				OwnProperties:   new(true),
				GeneratePreview: new(true),
			},
		)
		if err != nil {
			return describe(object)
		}
		var fields []string
		for _, p := range got.Result {
			switch {
			case !p.Enumerable || p.Value == nil || len(fields) > maxFields:
			case len(fields) == maxFields:
				fields = append(fields, "…")
			case object.Subtype == "array":
				fields = append(fields, open(p.Value, depth+1))
			default:
				fields = append(fields, p.Name+": "+open(p.Value, depth+1))
			}
		}
		if object.Subtype == "array" {
			return "[" + strings.Join(fields, ", ") + "]"
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return scrub.Clip(
		formatArguments(e.arguments, func(object *runtime.RemoteObject) string { return open(object, 0) }),
		maxMessageLength,
	)
}
