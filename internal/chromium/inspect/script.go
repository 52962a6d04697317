package inspect

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/scrub"
	"sightline/internal/chromium/devtools"
)

const (
	// OwnScriptURL names Sightline's code in stack traces, so that it can be told from the page's.
	OwnScriptURL = "sightline://page"
	// MaxStackDepth is how many calls of a stack the logs keep.
	MaxStackDepth = 32

	maxFunctionName = 200
)

// ErrScriptGone is the error of a question about a script that the page no longer holds.
var ErrScriptGone = errors.New("the script is gone")

// Script is a handle to one script that a page has run.
type Script struct {
	URL string

	inspector *Inspector
	id        cdp.ScriptID
}

// ScriptInfo is what the debugger knows of a script.
type ScriptInfo struct {
	URL string
	// MapURL is the address of its source map, which may be relative or a data: address.
	MapURL string
	// Hash identifies its text. Dev servers reuse an address for new text.
	Hash string
	// StartLine and StartColumn are where a script inside an HTML page begins. Its positions are those of the page.
	StartLine, StartColumn int
}

// CallSite is a place in a served script. Line and Column count from 0.
type CallSite struct {
	Function string
	Script   Script
	Line     int
	Column   int
}

// Script makes a handle. The address may be empty, if it is not known.
func (i *Inspector) Script(id cdp.ScriptID, url string) Script {
	return Script{URL: url, inspector: i, id: id}
}

// CallSite converts one call of a stack.
func (i *Inspector) CallSite(call *runtime.CallFrame) CallSite {
	return CallSite{
		Function: scrub.Clip(call.FunctionName, maxFunctionName),
		Script:   i.Script(call.ScriptID, call.URL),
		Line:     int(call.LineNumber),
		Column:   int(call.ColumnNumber),
	}
}

// Stack gives the page's own calls in a trace, which may be nil, from the innermost on.
func (i *Inspector) Stack(trace *runtime.StackTrace, maxDepth int) []CallSite {
	if trace == nil {
		return nil
	}
	var sites []CallSite
	for _, call := range trace.CallFrames {
		if call.URL != OwnScriptURL && len(sites) < maxDepth {
			sites = append(sites, i.CallSite(call))
		}
	}
	return sites
}

// Info describes the script, if the page still holds it.
func (s Script) Info(ctx context.Context) (ScriptInfo, error) {
	i := s.inspector
	if err := i.Start(ctx); err != nil {
		return ScriptInfo{}, err
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.current == nil {
		return ScriptInfo{}, ErrScriptGone
	}

	info := i.current.scripts[s.id]
	// An id from before a navigation may belong to another script now.
	reused := s.URL != "" && info.URL != s.URL
	if info.Hash == "" || reused {
		return ScriptInfo{}, ErrScriptGone
	}
	return info, nil
}

// Is reports whether two handles are of one script.
func (s Script) Is(other Script) bool { return s.inspector == other.inspector && s.id == other.id }

// Text is the script as the page ran it.
func (s Script) Text(ctx context.Context) (string, error) {
	params := debugger.GetScriptSourceParams{ScriptID: s.id}
	got, err := devtools.Call(ctx, s.inspector.Session, debugger.GetScriptSource, params)
	return got.ScriptSource, err
}
