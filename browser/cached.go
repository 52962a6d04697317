package browser

import (
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
)

// CachedSince reports whether the tab's page is an earlier copy, from the HTTP cache or the history, and when that
// was fetched. It is false, too, if the network log no longer has that request.
func (t *Tab) CachedSince() (fetched time.Time, isCached bool) {
	t.state.Lock()
	address := t.frames[cdp.FrameID(t.id)].url
	isCached = t.load.restored
	requests, _ := t.context.network.Requests()
	t.state.Unlock()

	for _, request := range slices.Backward(requests) {
		if request.Type != "document" || request.URL != address || request.Pending && request.Status == 0 {
			continue
		}
		if !request.Cached {
			return request.Started(), isCached
		}
		isCached = true
	}
	return time.Time{}, false
}
