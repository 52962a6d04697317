package browser

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

var recordScript = sync.OnceValue(func() string { return inpage.Private("record") + ";" + ownScriptMark })

// trace makes the page remember where its elements are created.
func (t *Tab) trace(s *devtools.Session) {
	devtools.Send(
		s,
		page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: recordScript()},
	)
	devtools.Send(s, dom.Enable, dom.EnableParams{})
	devtools.Send(s, dom.SetNodeStackTracesEnabled, dom.SetNodeStackTracesEnabledParams{Enable: true})
}

// Where dev servers put Vue's runtime: under its own name, or in one of Vite's shared chunks.
var patchPatterns = []*fetch.RequestPattern{
	{URLPattern: "*vue*.js*", ResourceType: network.ResourceTypeScript, RequestStage: "Response"},
	{URLPattern: "*/deps/chunk-*", ResourceType: network.ResourceTypeScript, RequestStage: "Response"},
}

// Vue keeps no trace of where a vnode was made, and calls nothing that a page script could wrap.
// So its two constructors get one more field. The line count stays, and with it the source map.
// The patterns take milliseconds to compile, which every command would pay.
var vuePatches = sync.OnceValue(func() []patch {
	return []patch{
		{
			regexp.MustCompile(`(function createBaseVNode\(.*\s+const vnode = \{)`),
			"${1} __sightline_made: new Error(),",
		},
		{
			regexp.MustCompile(`(function cloneVNode\((?s:.{0,600}?)const cloned = \{)`),
			"${1} __sightline_made: vnode.__sightline_made,",
		},
	}
})

type patch struct {
	place    *regexp.Regexp
	replaced string
}

func patchScript(s *devtools.Session, e *fetch.EventRequestPaused) {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	if e.ResponseStatusCode == 200 {
		got, err := devtools.Call(ctx, s, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: e.RequestID})
		if err == nil && bytes.Contains(got.Body, []byte("function createBaseVNode(")) &&
			!bytes.Contains(got.Body, []byte("__sightline_made")) {
			for _, patch := range vuePatches() {
				got.Body = patch.place.ReplaceAll(got.Body, []byte(patch.replaced))
			}
			headers := slices.DeleteFunc(e.ResponseHeaders, func(h *fetch.HeaderEntry) bool {
				return strings.EqualFold(h.Name, "Content-Length") || strings.EqualFold(h.Name, "Content-Encoding")
			})
			devtools.Send(
				s,
				fetch.FulfillRequest,
				fetch.FulfillRequestParams{
					RequestID:       e.RequestID,
					ResponseCode:    200,
					ResponseHeaders: headers,
					Body:            got.Body,
				},
			)
			return
		}
	}
	devtools.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
}
