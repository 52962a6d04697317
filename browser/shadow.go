package browser

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
	"sightline/internal/inpage"
)

const (
	closedRootDeclaration = `shadowrootmode\s*=\s*["']?closed`
	rootSearchTimeout     = 3 * time.Second
)

var (
	jsDocumentNode = inpage.Func[Element]("watch.root")
	jsAdoptRoot    = inpage.Func[inpage.Nothing]("watch.adoptRoot")
)

// findDeclaredRoots hands closed shadow roots written in the HTML to the isolated world, once the HTML is parsed.
// Those made by script announce themselves; these the parser makes, and only CDP can see them.
func (d *Document) findDeclaredRoots(ctx context.Context) error {
	var source frame
	isDue := view(d.tab.state, func() bool {
		source = *d.frame
		isParsed := !d.IsTop() || d.tab.load.parsed
		return isParsed && !d.rootsFound
	})
	if !isDue || !strings.HasPrefix(source.url, "http") {
		return nil
	}

	searching, cancel := context.WithTimeout(ctx, rootSearchTimeout)
	defer cancel()
	err := d.adoptDeclaredRoots(searching, source)

	// A page that is too large or too busy for the search is still worth reading.
	tooSlow := errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
	if tooSlow || fault.Is(err, fault.TooLarge) {
		d.tab.noteUnwatched("the page could not be searched for closed shadow roots, so what lies in one is missing")
	} else if err != nil {
		return err
	}
	d.tab.state.Lock()
	defer d.tab.state.Unlock()
	d.rootsFound = true
	return nil
}

func (d *Document) adoptDeclaredRoots(ctx context.Context, source frame) error {
	if !d.mayDeclareClosedRoot(ctx, source) {
		return nil
	}
	top, err := jsDocumentNode(ctx, bareDocument{d})
	if err != nil {
		return err
	}
	wholeTree := dom.DescribeNodeParams{BackendNodeID: top.node, Depth: new(int64(-1)), Pierce: new(true)}
	tree, err := devtools.Call(ctx, d.session, dom.DescribeNode, wholeTree)
	if err != nil {
		return d.explain(err)
	}
	for _, root := range closedRootsIn(tree.Node) {
		if _, err := jsAdoptRoot(ctx, Element{document: d, node: root}); err != nil {
			return err
		}
	}
	return nil
}

// bareDocument calls a document without first looking for its roots and frames.
type bareDocument struct{ document *Document }

func (s bareDocument) Call(ctx context.Context, result any, function string, args ...any) error {
	return s.document.invoke(ctx, invocation{function: function, args: args, result: result})
}

// closedRootsIn lists the outer roots before those within them.
func closedRootsIn(top *cdp.Node) []cdp.BackendNodeID {
	var roots []cdp.BackendNodeID
	for queue := []*cdp.Node{top}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if node.ShadowRootType == cdp.ShadowRootTypeClosed {
			roots = append(roots, node.BackendNodeID)
		}
		queue = append(queue, node.Children...)
		queue = append(queue, node.ShadowRoots...)
	}
	return roots
}

// mayDeclareClosedRoot searches the HTML as it was received. Where that was not kept, the page is asked, which fetches
// it from the cache. It is false only if one of them was searched, since the walk of the whole tree costs far more.
func (d *Document) mayDeclareClosedRoot(ctx context.Context, source frame) bool {
	received, err := devtools.Call(ctx, d.session, network.SearchInResponseBody, network.SearchInResponseBodyParams{
		RequestID: network.RequestID(source.loader),
		Query:     closedRootDeclaration,
		IsRegex:   new(true),
	})
	if err == nil {
		return len(received.Result) > 0
	}
	cached, err := devtools.Call(ctx, d.session, page.SearchInResource, page.SearchInResourceParams{
		FrameID: source.id,
		URL:     source.url,
		Query:   closedRootDeclaration,
		IsRegex: new(true),
	})
	return err != nil || len(cached.Result) > 0
}
