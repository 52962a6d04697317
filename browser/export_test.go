package browser

import (
	"context"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"sightline/internal/chromium/devtools"
)

// Accessibility asks Chromium's own tree for the element's role and name. It is the oracle of the snapshot.
func (e Element) Accessibility(ctx context.Context) (role, name string, err error) {
	got, err := devtools.Call(
		ctx,
		e.document.session,
		accessibility.GetPartialAXTree,
		accessibility.GetPartialAXTreeParams{BackendNodeID: e.node, FetchRelatives: new(false)},
	)
	if err != nil {
		return "", "", err
	}
	if node := got.Nodes[0]; node.Name != nil {
		_ = jsonv2.Unmarshal(node.Name.Value, &name)
	}
	err = jsonv2.Unmarshal(got.Nodes[0].Role.Value, &role)
	return role, name, err
}

// FullAXTree fetches the whole accessibility tree, without the cost of decoding its nodes.
func (t *Tab) FullAXTree(ctx context.Context) error {
	return devtools.Do(
		ctx,
		t.session,
		cdp.Command[accessibility.GetFullAXTreeParams, cdp.Empty]{Method: accessibility.GetFullAXTree.Method},
		accessibility.GetFullAXTreeParams{},
	)
}

// AllTabs counts the hidden tabs too.
func (c *Context) AllTabs() int { return view(&c.state, func() int { return len(c.tabs) }) }

// LoadWithProxy loads an address in a context that has another proxy than a session's, and gives the network's error.
func (b *Browser) LoadWithProxy(ctx context.Context, proxy, address string) (failure string, _ error) {
	root := b.conn.Root
	made, err := devtools.Call(
		ctx,
		root,
		target.CreateBrowserContext,
		target.CreateBrowserContextParams{ProxyServer: proxy},
	)
	if err != nil {
		return "", err
	}
	c, err := b.NewContext(ctx, ContextOptions{})
	if err != nil {
		return "", err
	}
	defer c.Close()
	devtools.Send(root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.id})
	b.unregister(c)
	c.id = made.BrowserContextID
	b.register(c)
	tab, err := c.NewTab(ctx)
	if err != nil {
		return "", err
	}
	loaded, err := devtools.Call(ctx, tab.session, page.Navigate, page.NavigateParams{URL: address})
	return loaded.ErrorText, err
}

func (d *Document) Explain(err error) error { return d.explain(err) }
