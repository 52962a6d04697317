package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

// frame is a place that shows one document after another.
type frame struct {
	id       cdp.FrameID
	parent   cdp.FrameID
	url      string
	loader   cdp.LoaderID // also the id of the request for its HTML
	document *Document
	// host is the part that was attached for the frame, if it has been a cross-site one.
	host *part
}

func (f *frame) adoptedBy(parent cdp.FrameID) {
	if parent != "" {
		f.parent = parent
	}
}

// frame returns the frame with an id, which is added if it is new. It is called with the lock held.
func (t *Tab) frame(id cdp.FrameID) *frame {
	if t.frames[id] == nil {
		t.frames[id] = &frame{id: id}
	}
	return t.frames[id]
}

func (t *Tab) isMain(id cdp.FrameID) bool { return string(id) == string(t.id) }

// topDocument is nil between two documents. It is called with the lock held.
func (t *Tab) topDocument() *Document { return t.frame(cdp.FrameID(t.id)).document }

func (t *Tab) listenToFrames(p *part) {
	s := p.session
	devtools.On(s, t.state, page.FrameAttached, func(e *page.EventFrameAttached) {
		t.frame(e.FrameID).adoptedBy(e.ParentFrameID)
	})
	devtools.On(s, t.state, page.FrameDetached, func(e *page.EventFrameDetached) {
		if e.Reason != "swap" { // a swapped frame lives on in another process
			t.dropFrame(e.FrameID)
		}
	})
	devtools.On(s, t.state, runtime.ExecutionContextCreated, func(e *runtime.EventExecutionContextCreated) {
		t.onWorldCreated(p, e.Context)
	})
	devtools.On(s, t.state, runtime.ExecutionContextDestroyed, func(e *runtime.EventExecutionContextDestroyed) {
		t.onWorldDestroyed(e.ExecutionContextUniqueID)
	})
	devtools.On(s, t.state, runtime.ExecutionContextsCleared, func(*runtime.EventExecutionContextsCleared) {
		t.dropDocuments(p)
	})
}

func (t *Tab) onWorldCreated(p *part, created *runtime.ExecutionContextDescription) {
	var about struct {
		FrameID   cdp.FrameID `json:"frameId"`
		IsDefault bool        `json:"isDefault"`
	}
	if err := jsonv2.Unmarshal(created.AuxData, &about); err != nil || about.FrameID == "" {
		return
	}
	if !about.IsDefault && created.Name != t.context.world { // an extension's, say
		return
	}
	p.crashed = false

	slotIn := func(d *Document) *world {
		if about.IsDefault {
			return &d.own
		}
		return &d.isolated
	}
	belongsTo := func(d *Document) bool {
		if d == nil || d.part != p {
			return false
		}
		known := slotIn(d).unique
		return known == "" || known == created.UniqueID
	}

	f := t.frame(about.FrameID)
	if !belongsTo(f.document) {
		f.document = newDocument(t, f, p)
	}
	*slotIn(f.document) = world{id: created.ID, unique: created.UniqueID}
}

func (t *Tab) onWorldDestroyed(unique string) {
	for _, f := range t.frames {
		d := f.document
		if d != nil && (d.own.unique == unique || d.isolated.unique == unique) {
			f.document = nil
		}
	}
}

// keepRefusedFrame gives a frame that could not be set up a document whose calls fail, so that it is not taken for empty.
func (t *Tab) keepRefusedFrame(p *part) {
	for _, f := range t.frames {
		if f.host == p && f.document == nil {
			f.document = newDocument(t, f, p)
		}
	}
}

func (t *Tab) dropFrame(id cdp.FrameID) {
	if f := t.frames[id]; f != nil {
		f.document = nil
		delete(t.frames, id)
	}
	t.requests.AbandonFrame(id, "")
	t.dropChildren(id)
}

func (t *Tab) dropChildren(parent cdp.FrameID) {
	for id, f := range t.frames {
		if f.parent == parent {
			t.dropFrame(id)
		}
	}
}

func (t *Tab) dropDocuments(p *part) {
	for _, f := range t.frames {
		if f.document != nil && f.document.part == p {
			f.document = nil
		}
	}
}

// Document returns the tab's top document. If a navigation is under way, it waits for the new one,
// because Chromium holds back every command to the page until then.
func (t *Tab) Document(ctx context.Context) (*Document, error) {
	var d *Document
	var dialog *Dialog
	err := t.await(ctx, func() bool {
		d = t.topDocument()
		dialog = t.dialog
		isReady := t.load.pending == nil && d.usable() && !d.part.settingUp
		return isReady || dialog != nil
	})

	if errors.Is(err, context.DeadlineExceeded) {
		destination := t.Location().Pending
		if destination != "" && t.context.owner.stopLoad(t) {
			return nil, errNoAnswer(destination)
		}
	}
	if err != nil {
		return nil, err
	}
	if dialog != nil {
		return nil, t.context.owner.dialogError(dialog)
	}
	return d, nil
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
		slices.SortFunc(all, compareDocuments)
		return all
	})
}

func compareDocuments(a, b *Document) int {
	switch {
	case a.IsTop():
		return -1
	case b.IsTop():
		return 1
	}
	return cmp.Or(cmp.Compare(a.frame.parent, b.frame.parent), cmp.Compare(a.frame.id, b.frame.id))
}

// Loaded is when the tab's top document came to be. Between two documents it is the present.
func (t *Tab) Loaded() time.Time {
	if top := view(t.state, t.topDocument); top != nil {
		return top.created
	}
	return time.Now()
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
		f := d.tab.frames[cdp.FrameID(frameID)]
		if f == nil || f.parent != d.frame.id || !f.document.usable() {
			return nil
		}
		return f.document
	})
}

// framePlace is where a frame's document lies in the one that holds it, and which part of that shows it.
type framePlace struct {
	Placement Placement `json:"placement"`
	Window    Box       `json:"window"`
}

var (
	jsLocateFrame = inpage.Func1[string, framePlace]("frames.locate")
	jsBindFrame   = inpage.Func1[string, inpage.Nothing]("watch.bindFrame")
)

// Placement says where the document lies in the tab's viewport, and which part of the viewport shows it.
func (d *Document) Placement(ctx context.Context) (Placement, Box, error) {
	if d.IsTop() {
		everywhere := Box{X: -1e9, Y: -1e9, Width: 2e9, Height: 2e9}
		return Placement{ScaleX: 1, ScaleY: 1}, everywhere, nil
	}
	parent := d.Parent()
	if parent == nil {
		return Placement{}, Box{}, ErrGone
	}
	outer, outerWindow, err := parent.Placement(ctx)
	if err != nil {
		return Placement{}, Box{}, err
	}
	inner, err := jsLocateFrame(ctx, parent, d.FrameID())
	if err != nil {
		return Placement{}, Box{}, err
	}
	return outer.Nest(inner.Placement), outer.Box(inner.Window).Intersect(outerWindow), nil
}

// bindFrames tells the isolated world which element holds which frame. Only CDP knows that across sites.
func (d *Document) bindFrames(ctx context.Context) error {
	for _, id := range view(d.tab.state, d.unboundFrames) {
		err := d.bindFrame(ctx, id)
		if devtools.IsRefusal(err) {
			// A frame that is moving to another process has no owner for a moment, and one that is being removed never
			// will. If it stays unbound, its element counts as a frame that could not be read.
			err = d.bindFrame(ctx, id)
		}
		if err != nil && !devtools.IsRefusal(err) {
			return d.explain(err)
		}
	}
	return nil
}

func (d *Document) unboundFrames() []cdp.FrameID {
	var ids []cdp.FrameID
	for id, f := range d.tab.frames {
		if f.parent == d.frame.id && !d.boundFrames[id] {
			ids = append(ids, id)
		}
	}
	return ids
}

func (d *Document) bindFrame(ctx context.Context, id cdp.FrameID) error {
	owner, err := devtools.Call(ctx, d.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: id})
	if err != nil {
		return err
	}
	if _, err := jsBindFrame(ctx, Element{document: d, node: owner.BackendNodeID}, string(id)); err != nil {
		return err
	}
	d.tab.state.Lock()
	defer d.tab.state.Unlock()
	d.boundFrames[id] = true
	return nil
}
