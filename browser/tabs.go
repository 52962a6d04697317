package browser

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/target"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
)

const maxTabs = 20

// Tabs lists the open tabs, oldest first.
func (c *Context) Tabs() []*Tab {
	return view(&c.state, func() []*Tab { return slices.DeleteFunc(slices.Clone(c.tabs), (*Tab).isHidden) })
}

// NewTab opens a blank tab.
func (c *Context) NewTab(ctx context.Context) (*Tab, error) {
	if err := c.owner.permit("open tabs"); err != nil {
		return nil, err
	}
	if len(c.Tabs()) >= maxTabs {
		return nil, fault.New(fault.Conflict, "a session holds at most %d tabs; close one first", maxTabs)
	}
	return c.openTab(ctx, false)
}

// openTab leaves no tab behind if it fails. A hidden tab is for internal use, and stays unlisted.
func (c *Context) openTab(ctx context.Context, hidden bool) (*Tab, error) {
	// The browser announces a tab before it gives the id, so tabs are made one at a time.
	c.opening.Lock()
	defer c.opening.Unlock()
	c.setHideNextTab(hidden)
	defer c.setHideNextTab(false)

	id, err := c.createTarget(ctx)
	if err != nil {
		return nil, err
	}
	tab, err := c.awaitTab(ctx, id)
	if err != nil {
		c.discard(id)
		return nil, err
	}
	return tab, nil
}

func (c *Context) setHideNextTab(hide bool) {
	c.state.Lock()
	defer c.state.Unlock()
	c.hideNextTab = hide
}

// createTarget outlasts a caller who gives up, or the tab that the browser goes on to make would never be closed.
func (c *Context) createTarget(ctx context.Context) (target.ID, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), launchTimeout)
	defer cancel()
	params := target.CreateTargetParams{URL: blankPage, BrowserContextID: c.id}
	created, err := devtools.Call(ctx, c.browser.conn.Root, target.CreateTarget, params)
	return created.TargetID, err
}

// awaitTab returns once a new tab is set up. A navigation that overtook the set-up would go unreported.
func (c *Context) awaitTab(ctx context.Context, id target.ID) (*Tab, error) {
	var tab *Tab
	err := c.state.await(ctx, func() bool {
		tab = c.tabWithID(id)
		return tab != nil || c.ended != nil
	})
	if err != nil {
		return nil, err
	}
	if tab == nil {
		return nil, c.Err()
	}
	if _, err := tab.Document(ctx); err != nil {
		return nil, err
	}

	if !c.browser.knowsNetworkProcess() { // it starts with the first page
		c.browser.recheckNetwork()
	}
	return tab, nil
}

// tabWithID is called with the lock held.
func (c *Context) tabWithID(id target.ID) *Tab {
	for _, tab := range c.tabs {
		if tab.id == id {
			return tab
		}
	}
	return nil
}

// discard closes a tab without waiting, and without a notice.
func (c *Context) discard(id target.ID) {
	c.state.Lock()
	if tab := c.tabWithID(id); tab != nil {
		tab.closing = true
	}
	c.state.Unlock()
	devtools.Insist(c.browser.conn.Root, target.CloseTarget, target.CloseTargetParams{TargetID: id})
}

// adopt sets up a tab that is paused before its first script.
func (c *Context) adopt(s *devtools.Session, info *target.Info) *Tab {
	c.state.Lock()
	defer c.state.Unlock()

	tab := newTab(c, s, info.TargetID)
	isPopup := info.OpenerID != ""
	if c.hideNextTab && !isPopup {
		c.hideNextTab = false
	} else {
		c.lastTab++
		tab.number = c.lastTab
	}
	c.tabs = append(c.tabs, tab)
	tab.setUpFrame(tab.top)

	if isPopup {
		if len(c.tabs) > maxTabs {
			devtools.Insist(c.browser.conn.Root, target.CloseTarget, target.CloseTargetParams{TargetID: tab.id})
		}
		c.notify(Notice{Kind: TabOpened, Tab: tab})
	}
	return tab
}

// adoptSharedWorker gives a worker to the oldest tab, since the browser does not say which one started it.
func (c *Context) adoptSharedWorker(s *devtools.Session) bool {
	c.state.Lock()
	defer c.state.Unlock()
	for _, tab := range c.tabs {
		if !tab.isHidden() {
			tab.setUpWorker(s, standaloneWorker)
			return true
		}
	}
	return false
}

// onDetached hears of the end of any of the browser's tabs and shared workers.
func (c *Context) onDetached(e *target.EventDetachedFromTarget) {
	for _, tab := range c.tabs {
		if tab.session.ID == e.SessionID {
			c.owner.tabClosed(tab)
			tab.release()
			return
		}
		tab.dropSession(e.SessionID)
	}
}
