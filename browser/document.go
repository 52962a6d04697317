package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
)

// ErrGone is the error of a call to a document that another has replaced.
var ErrGone = fault.New(fault.Conflict, "the page navigated during the call; take a new snapshot")

// Document is one HTML document in one frame. A navigation makes a new Document and ends this one.
type Document struct {
	tab     *Tab
	frame   *frame
	part    *part
	session *devtools.Session // the part's
	created time.Time

	// Guarded by tab.state.
	own, isolated world
	modules       map[string]bool
	boundFrames   map[cdp.FrameID]bool
	rootsFound    bool
	failed        []Request
}

// world is a JavaScript global scope over the document: the page's own, or ours, which the page cannot touch.
type world struct {
	id     runtime.ExecutionContextID
	unique string // ids repeat across processes, and this does not
}

func newDocument(t *Tab, f *frame, p *part) *Document {
	return &Document{
		tab:         t,
		frame:       f,
		part:        p,
		session:     p.session,
		created:     time.Now(),
		modules:     map[string]bool{"watch": true},
		boundFrames: map[cdp.FrameID]bool{},
	}
}

// usable reports a document that can be called, if only to learn why it cannot. It is called with the lock held.
func (d *Document) usable() bool {
	if d == nil {
		return false
	}
	// A look into a frame that has loaded nothing, such as a lazy one, makes our world there without our scripts.
	// Those run only once the page's own world exists.
	hasBothWorlds := d.own.unique != "" && d.isolated.unique != ""
	return hasBothWorlds || d.part.refused != nil
}

// awaitSetUp says why the document cannot be called, or is nil.
func (d *Document) awaitSetUp(ctx context.Context) error {
	var refused error
	err := d.tab.await(ctx, func() bool {
		refused = d.part.refused
		return !d.part.settingUp
	})
	if err != nil {
		return err
	}
	return refused
}

func (d *Document) ownWorld() world { return view(d.tab.state, func() world { return d.own }) }
func (d *Document) isolatedWorld() world {
	return view(d.tab.state, func() world { return d.isolated })
}

// Tab is the tab that shows the document.
func (d *Document) Tab() *Tab { return d.tab }

// FrameID identifies the document's frame.
func (d *Document) FrameID() string { return string(d.frame.id) }

// IsTop reports the document of the tab itself.
func (d *Document) IsTop() bool { return d.tab.isMain(d.frame.id) }

// URL is the address that the document was loaded from.
func (d *Document) URL() string { return view(d.tab.state, func() string { return d.frame.url }) }

// Gone reports whether the document has been replaced or removed.
func (d *Document) Gone() bool {
	return view(d.tab.state, func() bool { return d.frame.document != d })
}

// Scripts lists the scripts that have a source map, in the document's process, newest first.
func (d *Document) Scripts(ctx context.Context) ([]Script, error) {
	scripts, err := d.part.inspector.MappedScripts(ctx)
	return scripts, d.explain(err)
}

// explain turns the protocol's many ways of saying "that document is gone" into one.
func (d *Document) explain(err error) error {
	detached := errors.Is(err, devtools.ErrDetached)
	if !detached && !devtools.IsRefusal(err) {
		return err
	}
	if unusable := d.tab.Err(); unusable != nil {
		return unusable
	}
	if detached || d.Gone() {
		return ErrGone
	}
	if devtools.IsUnknownCommand(err) || d.answers() {
		return err
	}
	return ErrGone
}

// answers asks the document itself. The protocol has one code for most refusals, and may refuse before it reports a navigation.
func (d *Document) answers() bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	params := runtime.EvaluateParams{Expression: "0", UniqueContextID: d.isolatedWorld().unique}
	err := devtools.Do(ctx, d.session, runtime.Evaluate, params)
	merelySlow := ctx.Err() != nil
	return (err == nil || merelySlow) && !d.Gone()
}

// release lets the page collect an object. What is not released goes with the document.
func (d *Document) release(id runtime.RemoteObjectID) {
	if id != "" {
		devtools.Send(d.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: id})
	}
}

func (d *Document) releaseGroup(group string) {
	devtools.Send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
}
