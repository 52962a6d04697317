package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
)

// frame is a place that shows one document after another.
type frame struct {
	id       cdp.FrameID
	parent   cdp.FrameID
	url      string
	loader   cdp.LoaderID // also the id of the request for its HTML
	document *Document
}

func (f *frame) adoptedBy(parent cdp.FrameID) {
	if parent != "" {
		f.parent = parent
	}
}

func (t *Tab) frame(id cdp.FrameID) *frame {
	if t.frames[id] == nil {
		t.frames[id] = &frame{id: id}
	}
	return t.frames[id]
}

func (t *Tab) isMain(id cdp.FrameID) bool { return string(id) == string(t.id) }

func (t *Tab) listenToFrames(s *devtools.Session) {
	devtools.On(
		s,
		t.state,
		page.FrameAttached,
		func(e *page.EventFrameAttached) { t.frame(e.FrameID).adoptedBy(e.ParentFrameID) },
	)
	devtools.On(s, t.state, page.FrameDetached, func(e *page.EventFrameDetached) {
		if e.Reason != "swap" { // a swapped frame lives on in another process
			t.dropFrame(e.FrameID)
		}
	})
	devtools.On(
		s,
		t.state,
		runtime.ExecutionContextCreated,
		func(e *runtime.EventExecutionContextCreated) { t.onWorld(s, e.Context) },
	)
	devtools.On(s, t.state, runtime.ExecutionContextDestroyed, func(e *runtime.EventExecutionContextDestroyed) {
		for _, f := range t.frames {
			if d := f.document; d != nil &&
				(d.own.unique == e.ExecutionContextUniqueID || d.isolated.unique == e.ExecutionContextUniqueID) {
				f.document = nil
			}
		}
	})
	devtools.On(
		s,
		t.state,
		runtime.ExecutionContextsCleared,
		func(*runtime.EventExecutionContextsCleared) { t.dropDocuments(s) },
	)
}

// catchUp notes a document that arrived before its session reported events, as a popup's or a frame's can.
func (t *Tab) catchUp(frameTree func(context.Context) (page.GetFrameTreeResult, error)) {
	got, err := frameTree(context.Background()) // it ends with the session
	t.state.Lock()
	defer t.state.Unlock()
	if err == nil && t.context.Borrowed() {
		t.recall(got.FrameTree)
	} else if err == nil && strings.HasPrefix(got.FrameTree.Frame.URL, "http") && t.frame(got.FrameTree.Frame.ID).url == "" {
		t.onCommitted(got.FrameTree.Frame)
		t.load.parsed = t.load.parsed || t.isMain(got.FrameTree.Frame.ID)
	}
}

func (t *Tab) onWorld(s *devtools.Session, created *runtime.ExecutionContextDescription) {
	var about struct {
		FrameID   cdp.FrameID `json:"frameId"`
		IsDefault bool        `json:"isDefault"`
	}
	if jsonv2.Unmarshal(created.AuxData, &about) != nil || about.FrameID == "" ||
		!about.IsDefault && created.Name != t.context.world {
		return
	}
	f := t.frame(about.FrameID)
	slot := func(d *Document) *world {
		if about.IsDefault {
			return &d.own
		}
		return &d.isolated
	}
	if d := f.document; d == nil || d.session != s || slot(d).unique != "" && slot(d).unique != created.UniqueID {
		f.document = newDocument(t, f, s)
	}
	*slot(f.document) = world{created.ID, created.UniqueID}
}

func (t *Tab) dropFrame(id cdp.FrameID) {
	if f := t.frames[id]; f != nil {
		f.document = nil
		delete(t.frames, id)
	}
	t.abandonRequests(func(r *Request) bool { return r.frame == id })
	t.dropChildren(id)
}

func (t *Tab) dropChildren(parent cdp.FrameID) {
	for id, f := range t.frames {
		if f.parent == parent {
			t.dropFrame(id)
		}
	}
}

func (t *Tab) dropDocuments(s *devtools.Session) {
	for _, f := range t.frames {
		if f.document != nil && f.document.session == s {
			f.document = nil
		}
	}
}

// Document returns the tab's top document. If a navigation is under way, it waits for the new one,
// because Chromium holds back every command to the page until then.
func (t *Tab) Document(ctx context.Context) (*Document, error) {
	var d *Document
	err := t.await(ctx, func() bool {
		d = t.frames[cdp.FrameID(t.id)].document
		return t.dialog != nil || t.load.pending == nil && d.usable()
	})
	if dialog := t.Dialog(); err == nil && dialog != nil && t.context.Borrowed() {
		return nil, errDialogWaits
	} else if err == nil && dialog != nil {
		return nil, fault.New(
			fault.Conflict,
			"the page shows a %s dialog, which waits for the person in the workbench",
			dialog.Type,
		)
	}
	if destination := t.Location().Pending; errors.Is(err, context.DeadlineExceeded) && destination != "" &&
		!t.context.Borrowed() {
		devtools.Send(t.session, page.StopLoading, cdp.Empty{})
		return nil, errNoAnswer(destination)
	}
	return d, err
}

// Documents lists the documents of all frames that have one now, the top one first.
func (t *Tab) Documents() []*Document {
	return view(t.state, func() []*Document {
		var all []*Document
		for _, f := range t.frames {
			if f.document.usable() {
				all = append(all, f.document)
			}
		}
		slices.SortFunc(all, func(a, b *Document) int {
			return strings.Compare(string(a.frame.parent+a.frame.id), string(b.frame.parent+b.frame.id))
		})
		if i := slices.IndexFunc(all, (*Document).IsTop); i > 0 {
			all[0], all[i] = all[i], all[0]
		}
		return all
	})
}

// Parent is the document that holds this one's frame, or nil at the top.
func (d *Document) Parent() *Document {
	return view(d.tab.state, func() *Document {
		if parent := d.tab.frames[d.frame.parent]; parent != nil && parent.document.usable() {
			return parent.document
		}
		return nil
	})
}

// Child is the document in one of this document's frames, or nil if that has none yet.
func (d *Document) Child(frameID string) *Document {
	return view(d.tab.state, func() *Document {
		if f := d.tab.frames[cdp.FrameID(frameID)]; f != nil && f.parent == d.frame.id && f.document.usable() {
			return f.document
		}
		return nil
	})
}

// Placement says where the document lies in the tab's viewport, and which part of the viewport shows it.
func (d *Document) Placement(ctx context.Context) (Placement, Box, error) {
	if d.IsTop() {
		return Placement{ScaleX: 1, ScaleY: 1}, Box{-1e9, -1e9, 2e9, 2e9}, nil
	}
	parent := d.Parent()
	if parent == nil {
		return Placement{}, Box{}, ErrGone
	}
	outer, outerWindow, err := parent.Placement(ctx)
	if err != nil {
		return outer, Box{}, err
	}
	var inner struct {
		Placement Placement `json:"placement"`
		Window    Box       `json:"window"`
	}
	if err := parent.Call(ctx, &inner, "frames.locate", d.FrameID()); err != nil {
		return outer, Box{}, err
	}
	origin := outer.Point(Point{inner.Placement.X, inner.Placement.Y})
	return Placement{origin.X, origin.Y, outer.ScaleX * inner.Placement.ScaleX, outer.ScaleY * inner.Placement.ScaleY},
		outer.Box(inner.Window).Intersect(outerWindow), nil
}

// bindFrames tells the isolated world which element holds which frame. Only CDP knows that across sites.
func (d *Document) bindFrames(ctx context.Context) {
	unbound := view(d.tab.state, func() (ids []cdp.FrameID) {
		for id, f := range d.tab.frames {
			if f.parent == d.frame.id && !d.boundFrames[id] {
				ids = append(ids, id)
			}
		}
		return ids
	})
	for _, id := range unbound {
		owner, err := devtools.Call(ctx, d.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: id})
		if err == nil {
			err = Element{d, owner.BackendNodeID}.Call(ctx, nil, "watch.bindFrame", id)
		}
		d.tab.state.Lock()
		d.boundFrames[id] = err == nil
		d.tab.state.Unlock()
	}
}

// Loaded is when the tab's top document came to be. Between two documents it is the present.
func (t *Tab) Loaded() time.Time {
	return view(t.state, func() time.Time {
		if top := t.frames[cdp.FrameID(t.id)]; top != nil && top.document != nil {
			return top.document.created
		}
		return time.Now()
	})
}
