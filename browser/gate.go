package browser

import (
	"context"
	"sync"
)

// networkGate keeps the policy in a browser that we did not start.
//
// When Chromium's network process dies, its successor has no context's proxy. A browser of our own then reaches
// nothing, because of its flags. Any other would go straight to the network. So there each request is paused, and
// goes on only if, after that, the browser still names its first network process.
type networkGate struct {
	mu       sync.Mutex
	waiting  []func(unsure error)
	checking bool
}

// afterNetworkCheck calls decide once a check that began after this call has ended. Calls keep their order, and
// those that come together share a check. It does not wait, so handlers may use it.
func (b *Browser) afterNetworkCheck(decide func(unsure error)) {
	gate := &b.gate
	gate.mu.Lock()
	defer gate.mu.Unlock()
	gate.waiting = append(gate.waiting, decide)
	if !gate.checking {
		gate.checking = true
		go b.serveGate()
	}
}

func (b *Browser) serveGate() {
	for {
		waiting := b.gate.takeWaiting()
		if len(waiting) == 0 {
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), launchTimeout)
		err := b.checkNetwork(ctx)
		cancel()
		for _, decide := range waiting {
			decide(err)
		}
	}
}

func (g *networkGate) takeWaiting() []func(error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	waiting := g.waiting
	g.waiting = nil
	g.checking = len(waiting) > 0
	return waiting
}
