package browser

import (
	"bytes"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

const (
	maxCreationDepth = 60
	patchTimeout     = 15 * time.Second
)

var recordScript = sync.OnceValue(func() string { return inpage.Private("record") + ";" + ownScriptMark })

// traceCreation makes the page remember where its elements are created.
func traceCreation(setUp *devtools.Batch) {
	addScript(setUp, recordScript())
	devtools.Add(setUp, dom.Enable, dom.EnableParams{})
	devtools.Add(setUp, dom.SetNodeStackTracesEnabled, dom.SetNodeStackTracesEnabledParams{Enable: true})
}

// Traced reports whether CreationStack can tell the parser's elements from those of scripts.
func (d *Document) Traced() bool {
	return view(d.tab.state, func() bool { return d.tab.context.options.Trace })
}

// CreationStack is the call stack that created the element. It is empty for one that the HTML parser made.
func (e Element) CreationStack(ctx context.Context) ([]CallSite, error) {
	d := e.document
	id, err := e.nodeID(ctx)
	if err != nil {
		return nil, err
	}
	got, err := devtools.Call(ctx, d.session, dom.GetNodeStackTraces, dom.GetNodeStackTracesParams{NodeID: id})
	if err != nil {
		return nil, d.explain(err)
	}
	return d.part.inspector.Stack(got.Creation, maxCreationDepth), nil
}

// Where dev servers put Vue's runtime: under its own name, or in one of Vite's shared chunks.
var vueRuntimePatterns = []*fetch.RequestPattern{
	{URLPattern: "*vue*.js*", ResourceType: network.ResourceTypeScript, RequestStage: "Response"},
	{URLPattern: "*/deps/chunk-*", ResourceType: network.ResourceTypeScript, RequestStage: "Response"},
}

type patch struct {
	place       *regexp.Regexp
	replacement string
}

// The patterns take milliseconds to compile, which every command would pay.
var vuePatches = sync.OnceValue(func() []patch {
	return []patch{
		{
			place:       regexp.MustCompile(`(function createBaseVNode\(.*\s+const vnode = \{)`),
			replacement: "${1} __sightline_made: new Error(),",
		},
		{
			place:       regexp.MustCompile(`(function cloneVNode\((?s:.{0,600}?)const cloned = \{)`),
			replacement: "${1} __sightline_made: vnode.__sightline_made,",
		},
	}
})

// patchVue gives Vue's two constructors of vnodes one more field, since Vue keeps no trace of where one was made, and
// calls nothing that a page script could wrap. The line count stays, and with it the source map.
func patchVue(script []byte) (patched []byte, isVue bool) {
	if !bytes.Contains(script, []byte("function createBaseVNode(")) ||
		bytes.Contains(script, []byte("__sightline_made")) {
		return nil, false
	}
	for _, patch := range vuePatches() {
		script = patch.place.ReplaceAll(script, []byte(patch.replacement))
	}
	return script, true
}

// patchResponse lets a paused script go on, patched if it is Vue's runtime.
// One that cannot be read goes on as it is, and a pick then has only the less certain ways to a line.
func patchResponse(s *devtools.Session, e *fetch.EventRequestPaused) {
	ctx, cancel := context.WithTimeout(context.Background(), patchTimeout)
	defer cancel()

	var script []byte
	if e.ResponseStatusCode == http.StatusOK {
		params := fetch.GetResponseBodyParams{RequestID: e.RequestID}
		if got, err := devtools.Call(ctx, s, fetch.GetResponseBody, params); err == nil {
			script = got.Body
		}
	}
	patched, isVue := patchVue(script)
	if !isVue {
		devtools.Insist(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		return
	}

	headers := slices.DeleteFunc(e.ResponseHeaders, func(h *fetch.HeaderEntry) bool {
		return strings.EqualFold(h.Name, "Content-Length") || strings.EqualFold(h.Name, "Content-Encoding")
	})
	devtools.Insist(s, fetch.FulfillRequest, fetch.FulfillRequestParams{
		RequestID:       e.RequestID,
		ResponseCode:    http.StatusOK,
		ResponseHeaders: headers,
		Body:            patched,
	})
}
