package browser

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/target"

	"sightline/internal/chromium/devtools"
	"sightline/internal/chromium/inspect"
)

type partKind int

const (
	// topFrame is the tab itself, with the frames that share its process.
	topFrame partKind = iota
	crossSiteFrame
	dedicatedWorker
	// standaloneWorker is a service or shared worker, whose requests the tab's own session does not see.
	standaloneWorker
)

// part is a piece of a tab that has a CDP session of its own. What a tab is told, each part must be told.
type part struct {
	kind      partKind
	session   *devtools.Session
	inspector *inspect.Inspector

	// Guarded by the tab's state.
	settingUp bool
	refused   error // why its set-up failed
	crashed   bool
	// challenged holds the requests that have been given the credentials.
	challenged map[string]bool
}

func (p *part) isFrame() bool { return p.kind == topFrame || p.kind == crossSiteFrame }

// addPart is called with the lock held.
func (t *Tab) addPart(s *devtools.Session, kind partKind) *part {
	p := &part{kind: kind, session: s, inspector: inspect.New(s), settingUp: true, challenged: map[string]bool{}}
	t.parts = append(t.parts, p)
	return p
}

// dropSession is called with the lock held.
func (t *Tab) dropSession(id target.SessionID) {
	for _, p := range t.parts {
		if p.session.ID == id {
			t.dropPart(p)
			return
		}
	}
}

func (t *Tab) dropPart(p *part) {
	t.parts = slices.DeleteFunc(t.parts, func(other *part) bool { return other == p })
	s := p.session
	if p.kind == standaloneWorker { // it may outlive the tab, and must not wait for it
		devtools.Send(s.Conn.Root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.ID})
	}
	t.dropDocuments(p)
	t.requests.AbandonSession(s)
	s.Detach()
}

func (t *Tab) onCrashed(p *part) {
	p.crashed = true
	t.dropDocuments(p)
	if p.kind != topFrame {
		p.session.Abort(ErrGone)
		return
	}
	t.crashed = true
	t.load.pending = nil
	p.session.Abort(errPageCrashed)
}

// change is a set of commands that have been sent to one part.
type change struct {
	tab   *Tab
	part  *part
	batch *devtools.Batch
}

// beginChange is called with the lock held, so that a part which is added meanwhile misses nothing.
func (t *Tab) beginChange(p *part) change {
	return change{tab: t, part: p, batch: devtools.NewBatch(p.session)}
}

// wait says whether the commands worked. A part that has gone or crashed needs none of them.
func (c change) wait(ctx context.Context) error {
	if c.hasCrashed() {
		return nil // a crash ends only the calls that were waiting, and these would never be answered
	}

	err := c.batch.Wait(ctx)
	if err == nil || ctx.Err() != nil {
		return err
	}
	if devtools.IsDetached(err) {
		return nil
	}
	if devtools.IsRefusal(err) {
		// A part that is closing may refuse before the browser reports its end. The next command tells.
		probe := devtools.Do(ctx, c.part.session, target.GetTargetInfo, target.GetTargetInfoParams{})
		if devtools.IsDetached(probe) {
			return nil
		}
	}
	if c.hasCrashed() {
		return nil
	}
	return err
}

func (c change) hasCrashed() bool { return view(c.tab.state, func() bool { return c.part.crashed }) }

// waitForAll returns the first error, once every change has been answered.
func waitForAll(ctx context.Context, changes []change) error {
	var first error
	for _, change := range changes {
		if err := change.wait(ctx); first == nil {
			first = err
		}
	}
	return first
}

// inEachFrameSession sends the same commands to the tab and to its cross-site frames, and waits for all.
func (t *Tab) inEachFrameSession(ctx context.Context, add func(*devtools.Batch)) error {
	var changes []change
	t.state.Lock()
	for _, p := range t.parts {
		if p.isFrame() {
			change := t.beginChange(p)
			add(change.batch)
			changes = append(changes, change)
		}
	}
	t.state.Unlock()
	return waitForAll(ctx, changes)
}

// unlessUnknown forgives a browser, or a kind of target, that does not have a command and so has no need of it.
func unlessUnknown(err error) error {
	if devtools.IsUnknownCommand(err) {
		return nil
	}
	return err
}
