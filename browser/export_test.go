package browser

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"sightline/internal/chromium/devtools"
)

// NodeNumber is the number that Chromium has for the element's node.
func (e Element) NodeNumber() int64 { return int64(e.node) }

// AccessibleNode is a node of Chromium's own tree, which is the oracle of the snapshot.
type AccessibleNode struct {
	Number     int64
	Role, Name string
}

// AccessibleNodes lists the nodes of that tree that a screen reader gets.
func (t *Tab) AccessibleNodes(ctx context.Context) ([]AccessibleNode, error) {
	type property struct {
		Value string `json:"value"`
	}
	type tree struct {
		Nodes []struct {
			Ignored bool     `json:"ignored"`
			Role    property `json:"role"`
			Name    property `json:"name"`
			Number  int64    `json:"backendDOMNodeId"`
		} `json:"nodes"`
	}
	command := cdp.Command[accessibility.GetFullAXTreeParams, tree]{Method: accessibility.GetFullAXTree.Method}
	got, err := devtools.Call(ctx, t.session, command, accessibility.GetFullAXTreeParams{})
	if err != nil {
		return nil, err
	}
	var nodes []AccessibleNode
	for _, node := range got.Nodes {
		if !node.Ignored && node.Number != 0 {
			nodes = append(nodes, AccessibleNode{Number: node.Number, Role: node.Role.Value, Name: node.Name.Value})
		}
	}
	return nodes, nil
}

// TakesClicks reports whether a node can be seen and clicked once it is scrolled to. It uses none of our scripts.
func (t *Tab) TakesClicks(ctx context.Context, node int64) (bool, error) {
	const hitTest = `function () {
		if (!this.checkVisibility({opacityProperty: true, visibilityProperty: true})) return false;
		this.scrollIntoView({block: "center", behavior: "instant"});
		const [box] = this.getClientRects();
		if (!box || box.width <= 1 || box.height <= 1) return false;
		return this.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	}`
	wanted := dom.ResolveNodeParams{BackendNodeID: cdp.BackendNodeID(node)}
	resolved, err := devtools.Call(ctx, t.session, dom.ResolveNode, wanted)
	if err != nil {
		return false, err
	}
	call := runtime.CallFunctionOnParams{ObjectID: resolved.Object.ObjectID, FunctionDeclaration: hitTest}
	reply, err := devtools.Call(ctx, t.session, runtime.CallFunctionOn, call)
	if err != nil {
		return false, err
	}
	if reply.ExceptionDetails != nil {
		return false, errors.New(reply.ExceptionDetails.Text)
	}
	return string(reply.Result.Value) == "true", nil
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

// Crash ends the tab's renderer, and waits until that is known.
func (t *Tab) Crash(ctx context.Context) error {
	devtools.Send(t.session, page.Crash, cdp.Empty{})
	return t.state.await(ctx, func() bool { return t.crashed })
}
