package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/page"
)

const chooserTimeout = time.Second

func (t *Tab) onFileChooser(e *page.EventFileChooserOpened) {
	f := t.frames[e.FrameID]
	if f == nil || !f.document.usable() || e.BackendNodeID == 0 {
		return
	}
	t.chooser = &Element{document: f.document, node: e.BackendNodeID}
	if t.byPerson() {
		t.personsChooser = t.chooser
	}
}

// FileChooser runs open, and returns the file input whose chooser that brought up, or nil if none came.
func (t *Tab) FileChooser(ctx context.Context, open func() error) (*Element, error) {
	t.state.Lock()
	t.chooser = nil
	t.state.Unlock()

	release, err := t.context.owner.catchFileChoosers(ctx, t)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := open(); err != nil {
		return nil, err
	}

	waiting, cancel := context.WithTimeout(ctx, chooserTimeout)
	defer cancel()
	var chooser *Element
	err = t.await(waiting, func() bool {
		chooser = t.chooser
		return chooser != nil
	})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, nil
	}
	return chooser, err
}
