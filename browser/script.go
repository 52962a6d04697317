package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/dom"

	"sightline/internal/chromium/devtools"
)

// The page decides how many maps there are and how long, so what is kept of them is bounded.
const inlineMapBudget = 48 << 20

// Script is a handle to one script that a page has run.
type Script struct {
	URL     string
	tab     *Tab
	session *devtools.Session
	id      cdp.ScriptID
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

// inspection is the debugger's and the CSS agent's view of one session. Both slow a page down,
// so they are switched on at the first question, and off again when the page navigates.
type inspection struct {
	ready    bool
	scripts  map[cdp.ScriptID]ScriptInfo
	sheets   map[cdp.StyleSheetID]*css.StyleSheetHeader
	mapBytes int
}

func (t *Tab) script(s *devtools.Session, id cdp.ScriptID, url string) Script {
	return Script{URL: url, tab: t, session: s, id: id}
}

func (t *Tab) inspect(ctx context.Context, s *devtools.Session) (*inspection, error) {
	t.state.Lock()
	in := t.inspections[s]
	if in == nil {
		in = &inspection{scripts: map[cdp.ScriptID]ScriptInfo{}, sheets: map[cdp.StyleSheetID]*css.StyleSheetHeader{}}
		t.inspections[s] = in
	}
	ready := in.ready
	t.state.Unlock()
	if ready {
		return in, nil
	}
	devtools.On(s, t.state, debugger.ScriptParsed, func(e *debugger.EventScriptParsed) {
		if e.URL == "" && e.SourceMapURL == "" {
			return
		}
		info := ScriptInfo{URL: e.URL, Hash: e.Hash, StartLine: int(e.StartLine), StartColumn: int(e.StartColumn)}
		if e.HasSourceURL {
			info.StartLine, info.StartColumn = 0, 0
		}
		in.mapBytes += len(e.SourceMapURL)
		if in.mapBytes <= inlineMapBudget {
			info.MapURL = e.SourceMapURL
		}
		in.scripts[e.ScriptID] = info
	})
	devtools.On(
		s,
		t.state,
		debugger.Paused,
		func(*debugger.EventPaused) { devtools.Send(s, debugger.Resume, debugger.ResumeParams{}) },
	)
	devtools.On(
		s,
		t.state,
		css.StyleSheetAdded,
		func(e *css.EventStyleSheetAdded) { in.sheets[e.Header.StyleSheetID] = e.Header },
	)
	devtools.On(
		s,
		t.state,
		css.StyleSheetRemoved,
		func(e *css.EventStyleSheetRemoved) { delete(in.sheets, e.StyleSheetID) },
	)
	devtools.Send(s, debugger.Enable, debugger.EnableParams{})
	if err := devtools.Do(ctx, s, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true}); err != nil {
		return nil, err
	}
	t.state.Lock()
	in.ready = true
	t.state.Unlock()
	return in, nil
}

func (t *Tab) endInspection(s *devtools.Session) {
	if t.inspections[s] != nil {
		delete(t.inspections, s)
		devtools.Send(s, debugger.Disable, cdp.Empty{})
		devtools.Send(s, css.Disable, cdp.Empty{})
	}
}

// Info describes the script, if the page still holds it.
func (s Script) Info(ctx context.Context) (ScriptInfo, error) {
	in, err := s.tab.inspect(ctx, s.session)
	if err != nil {
		return ScriptInfo{}, err
	}
	info := view(s.tab.state, func() ScriptInfo { return in.scripts[s.id] })
	// An id from before a navigation may belong to another script now.
	if info.Hash == "" || s.URL != "" && info.URL != s.URL {
		return ScriptInfo{}, errors.New("the script is gone")
	}
	return info, nil
}

// Scripts lists the scripts that have a source map, in the document's process, newest first.
func (d *Document) Scripts(ctx context.Context) ([]Script, error) {
	in, err := d.tab.inspect(ctx, d.session)
	if err != nil {
		return nil, err
	}
	scripts := view(d.tab.state, func() (list []Script) {
		for id, info := range in.scripts {
			if info.MapURL != "" {
				list = append(list, d.tab.script(d.session, id, info.URL))
			}
		}
		return list
	})
	slices.SortFunc(scripts, func(a, b Script) int { return cmp.Or(len(b.id)-len(a.id), cmp.Compare(b.id, a.id)) })
	return scripts, nil
}

// Is reports whether two handles are of one script.
func (s Script) Is(other Script) bool { return s.session == other.session && s.id == other.id }

// Text is the script as the page ran it.
func (s Script) Text(ctx context.Context) (string, error) {
	got, err := devtools.Call(ctx, s.session, debugger.GetScriptSource, debugger.GetScriptSourceParams{ScriptID: s.id})
	return got.ScriptSource, err
}

// nodeID gives the element the kind of id that the DOM and CSS agents want. It lasts until the next such call.
func (e Element) nodeID(ctx context.Context) (cdp.NodeID, error) {
	s := e.document.session
	devtools.Send(s, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))})
	pushed, err := devtools.Call(
		ctx,
		s,
		dom.PushNodesByBackendIDsToFrontend,
		dom.PushNodesByBackendIDsToFrontendParams{BackendNodeIDs: []cdp.BackendNodeID{e.node}},
	)
	if err != nil {
		return 0, e.document.explain(err)
	}
	if len(pushed.NodeIDs) == 0 {
		return 0, ErrGone
	}
	return pushed.NodeIDs[0], nil
}
