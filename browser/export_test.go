package browser

import (
	"context"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// Accessibility asks Chromium's own tree for the element's role and name. It is the oracle of the snapshot.
func (e Element) Accessibility(ctx context.Context) (role, name string, err error) {
	got, err := call(ctx, e.document.session, accessibility.GetPartialAXTree, accessibility.GetPartialAXTreeParams{BackendNodeID: e.node, FetchRelatives: new(false)})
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
	return do(ctx, t.session, cdp.Command[accessibility.GetFullAXTreeParams, cdp.Empty]{Method: accessibility.GetFullAXTree.Method}, accessibility.GetFullAXTreeParams{})
}
