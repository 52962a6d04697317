package browser

import (
	"context"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/chromium/devtools"
)

// findDeclaredRoots hands closed shadow roots written in the HTML to the isolated world.
// Those made by script announce themselves; these the parser makes, and only CDP can see them.
func (d *Document) findDeclaredRoots(ctx context.Context) {
	var source frame
	due := false
	d.tab.state.Lock()
	if !d.rootsSought && (!d.IsTop() || d.tab.load.parsed) {
		source, due, d.rootsSought = *d.frame, true, true
	}
	d.tab.state.Unlock()
	if !due || !strings.HasPrefix(source.url, "http") {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if !d.declaresClosedRoot(ctx, source) {
		return
	}
	root, err := d.Element(ctx, "watch.root")
	if err != nil {
		return
	}
	tree, err := devtools.Call(
		ctx,
		d.session,
		dom.DescribeNode,
		dom.DescribeNodeParams{BackendNodeID: root.node, Depth: new(int64(-1)), Pierce: new(true)},
	)
	if err != nil {
		return
	}
	for stack := []*cdp.Node{tree.Node}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = append(append(stack[:len(stack)-1], node.Children...), node.ShadowRoots...)
		if node.ShadowRootType == cdp.ShadowRootTypeClosed {
			_ = Element{d, node.BackendNodeID}.Call(ctx, nil, "watch.adoptRoot")
		}
	}
}

// declaresClosedRoot searches the HTML as it was received. Where that was not kept, the page is asked, which fetches it from the cache.
func (d *Document) declaresClosedRoot(ctx context.Context, source frame) bool {
	const declaration = `shadowrootmode\s*=\s*["']?closed`
	received, err := devtools.Call(ctx, d.session, network.SearchInResponseBody, network.SearchInResponseBodyParams{
		RequestID: network.RequestID(source.loader), Query: declaration, IsRegex: new(true),
	})
	if err == nil {
		return len(received.Result) > 0
	}
	cached, _ := devtools.Call(
		ctx,
		d.session,
		page.SearchInResource,
		page.SearchInResourceParams{FrameID: source.id, URL: source.url, Query: declaration, IsRegex: new(true)},
	)
	return len(cached.Result) > 0
}
