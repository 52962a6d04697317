package browser

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"sightline/internal/base/fault"
	"sightline/internal/chromium/devtools"
)

var errElementGone = fault.New(fault.StaleRef, "the element is no longer on the page; take a new snapshot")

// Element is a handle to a DOM node that is good in either world.
// An in-page function that returns a node is declared with this type as its result.
type Element struct {
	document *Document
	node     cdp.BackendNodeID
}

// IsNodeHandle tells the check of in-page types that this stands for a node.
func (Element) IsNodeHandle() {}

// Document is the document that holds the element.
func (e Element) Document() *Document { return e.document }

// elementOf makes a handle of what a function returned, and releases that.
func (d *Document) elementOf(ctx context.Context, object *runtime.RemoteObject) (Element, error) {
	if object.ObjectID == "" {
		return Element{}, errElementGone
	}
	defer d.release(object.ObjectID)
	described, err := devtools.Call(ctx, d.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object.ObjectID})
	if err != nil {
		return Element{}, d.explain(err)
	}
	return Element{document: d, node: described.Node.BackendNodeID}, nil
}

// resolve gives the element as an object of a world. Release it when done.
func (e Element) resolve(ctx context.Context, in world) (runtime.RemoteObjectID, error) {
	params := dom.ResolveNodeParams{BackendNodeID: e.node, ExecutionContextID: in.id}
	resolved, err := devtools.Call(ctx, e.document.session, dom.ResolveNode, params)
	if err != nil {
		return "", e.document.explain(err)
	}
	return resolved.Object.ObjectID, nil
}

// nodeID gives the element the kind of id that the DOM and CSS agents want. It lasts until the next such call.
func (e Element) nodeID(ctx context.Context) (cdp.NodeID, error) {
	var ids []cdp.NodeID
	batch := devtools.NewBatch(e.document.session)
	devtools.Add(batch, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))})
	params := dom.PushNodesByBackendIDsToFrontendParams{BackendNodeIDs: []cdp.BackendNodeID{e.node}}
	devtools.AddThen(
		batch,
		dom.PushNodesByBackendIDsToFrontend,
		params,
		func(got dom.PushNodesByBackendIDsToFrontendResult) {
			ids = got.NodeIDs
		},
	)
	if err := batch.Wait(ctx); err != nil {
		return 0, e.document.explain(err)
	}
	if len(ids) == 0 {
		return 0, ErrGone
	}
	return ids[0], nil
}
