// Package inspect knows the scripts and stylesheets of a page, as the debugger and the CSS agent report them.
package inspect

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/debugger"

	"sightline/internal/chromium/devtools"
)

// The page decides how many maps there are and how long, so what is kept of them is bounded.
const inlineMapBudget = 48 << 20

// Inspector is the debugger's and the CSS agent's view of one session. It is safe for concurrent use.
// Both slow a page down, so they are switched on at the first question, and off again when the page navigates.
type Inspector struct {
	Session *devtools.Session

	mu      sync.Mutex
	current *inspection // nil while they are off
}

// inspection is what is known of one document.
type inspection struct {
	ready    bool
	scripts  map[cdp.ScriptID]ScriptInfo
	sheets   map[cdp.StyleSheetID]*css.StyleSheetHeader
	mapBytes int
}

// New returns an inspector that is switched off.
func New(s *devtools.Session) *Inspector { return &Inspector{Session: s} }

// Start switches the debugger on, if it is off, and returns once it has reported every script.
func (i *Inspector) Start(ctx context.Context) error {
	i.mu.Lock()
	if i.current == nil {
		i.current = &inspection{
			scripts: map[cdp.ScriptID]ScriptInfo{},
			sheets:  map[cdp.StyleSheetID]*css.StyleSheetHeader{},
		}
	}
	current := i.current
	ready := current.ready
	i.mu.Unlock()
	if ready {
		return nil
	}

	i.listen(current)
	batch := devtools.NewBatch(i.Session)
	devtools.Add(batch, debugger.Enable, debugger.EnableParams{})
	devtools.Add(batch, debugger.SetSkipAllPauses, debugger.SetSkipAllPausesParams{Skip: true})
	if err := batch.Wait(ctx); err != nil {
		return err
	}

	i.mu.Lock()
	defer i.mu.Unlock()
	current.ready = true
	return nil
}

func (i *Inspector) listen(current *inspection) {
	s := i.Session
	devtools.On(s, &i.mu, debugger.ScriptParsed, current.addScript)
	devtools.On(s, &i.mu, debugger.Paused, func(*debugger.EventPaused) {
		devtools.Send(s, debugger.Resume, debugger.ResumeParams{})
	})
	devtools.On(s, &i.mu, css.StyleSheetAdded, func(e *css.EventStyleSheetAdded) {
		current.sheets[e.Header.StyleSheetID] = e.Header
	})
	devtools.On(s, &i.mu, css.StyleSheetRemoved, func(e *css.EventStyleSheetRemoved) {
		delete(current.sheets, e.StyleSheetID)
	})
}

func (in *inspection) addScript(e *debugger.EventScriptParsed) {
	if e.URL == "" && e.SourceMapURL == "" {
		return
	}
	info := ScriptInfo{URL: e.URL, Hash: e.Hash}
	if !e.HasSourceURL { // a script that names itself counts its lines from its own start
		info.StartLine = int(e.StartLine)
		info.StartColumn = int(e.StartColumn)
	}
	in.mapBytes += len(e.SourceMapURL)
	if in.mapBytes <= inlineMapBudget {
		info.MapURL = e.SourceMapURL
	}
	in.scripts[e.ScriptID] = info
}

// Stop switches both off and forgets all. It does not wait, so handlers may use it.
func (i *Inspector) Stop() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.current == nil {
		return
	}
	i.current = nil
	devtools.Send(i.Session, debugger.Disable, cdp.Empty{})
	devtools.Send(i.Session, css.Disable, cdp.Empty{})
}

// Sheet is the header of a stylesheet that the CSS agent has reported since Start, or nil.
func (i *Inspector) Sheet(id cdp.StyleSheetID) *css.StyleSheetHeader {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.current == nil {
		return nil
	}
	return i.current.sheets[id]
}

// MappedScripts lists the scripts that have a source map, newest first.
func (i *Inspector) MappedScripts(ctx context.Context) ([]Script, error) {
	if err := i.Start(ctx); err != nil {
		return nil, err
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.current == nil {
		return nil, ErrScriptGone
	}

	var scripts []Script
	for id, info := range i.current.scripts {
		if info.MapURL != "" {
			scripts = append(scripts, i.Script(id, info.URL))
		}
	}
	// Ids are decimal numbers that count up, so the longer one is the newer.
	slices.SortFunc(scripts, func(a, b Script) int {
		return cmp.Or(cmp.Compare(len(b.id), len(a.id)), cmp.Compare(b.id, a.id))
	})
	return scripts, nil
}
