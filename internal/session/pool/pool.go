// Package pool lends browser contexts. It starts the browser, and replaces one that has died or grown old.
package pool

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"sightline/browser"
	"sightline/internal/base/fault"
	"sightline/internal/base/netpolicy"
)

const (
	spareTimeout = time.Minute
	// Calls that are further apart than this come from someone who thinks between them.
	restockDelay = 300 * time.Millisecond
)

// Lease is a browser context on loan, with its first tab. Call Release when the session ends.
type Lease struct {
	Tab     *browser.Tab
	Release func()
}

// Pool makes blank contexts. Most of the cost of one is the start of its renderer, so it keeps the next one ready.
// A context is never used twice.
type Pool struct {
	launcher *launcher
	policy   netpolicy.Policy
	running  sync.WaitGroup

	mu sync.Mutex
	// ahead is true once more sessions are likely: a program that opens only one should not pay for two.
	ahead, used, closed bool
	spare               chan Lease // it gives one, or is closed if that failed
	restockTimer        *time.Timer
}

// New returns a pool that has not started a browser yet. Close it when done.
func New(options browser.Options, policy netpolicy.Policy, renewal Renewal, log *zap.Logger) *Pool {
	p := &Pool{policy: policy}
	p.launcher = &launcher{options: options, renewal: renewal, log: log, replaced: p.drop}
	return p
}

// Browser returns the browser that new contexts go to, after starting it if need be.
func (p *Pool) Browser(ctx context.Context) (*browser.Browser, error) {
	b, err := p.launcher.get(ctx)
	if err != nil {
		return nil, err
	}
	return b.Browser, nil
}

// Stats counts the browsers that run now, and all that have started or been lost.
func (p *Pool) Stats() (running, starts, losses int) { return p.launcher.stats() }

// RenewIfOld replaces a browser that has grown old with no new session to notice it.
func (p *Pool) RenewIfOld() {
	p.launcher.mu.Lock()
	defer p.launcher.mu.Unlock()
	p.launcher.renewIfOld()
}

// Take gives a context with the options set. Nothing has happened in it yet, so if its browser or renderer dies meanwhile, another is made.
func (p *Pool) Take(ctx context.Context, wanted browser.ContextOptions) (Lease, error) {
	// That is enough for a dead spare, for giving a browser up, and for a first try in its successor.
	const attempts = maxFailedPages + 2
	for attempt := 1; ; attempt++ {
		lease, err := p.takeOnce(ctx, wanted)
		if !fault.Is(err, fault.Crashed) || attempt == attempts {
			return lease, err
		}
	}
}

func (p *Pool) takeOnce(ctx context.Context, wanted browser.ContextOptions) (Lease, error) {
	lease, err := p.next(ctx)
	if err != nil {
		return Lease{}, err
	}
	if err := lease.Tab.Context().Configure(ctx, wanted); err != nil {
		lease.Release()
		return Lease{}, err
	}
	return lease, nil
}

// next gives the spare if there is one, or else makes a context.
func (p *Pool) next(ctx context.Context) (Lease, error) {
	p.mu.Lock()
	spare := p.spare
	p.spare = nil
	p.ahead = p.ahead || p.used
	p.used = true
	p.mu.Unlock()
	if spare == nil {
		return p.make(ctx)
	}

	select {
	case ready, ok := <-spare:
		if !ok {
			return p.make(ctx)
		}
		return ready, nil
	case <-ctx.Done():
		go discard(spare)
		return Lease{}, context.Cause(ctx)
	}
}

func (p *Pool) make(ctx context.Context) (Lease, error) {
	b, err := p.launcher.lease(ctx)
	if err != nil {
		return Lease{}, err
	}
	c, err := b.NewContext(ctx, browser.ContextOptions{Policy: p.policy})
	if err != nil {
		p.launcher.release(b)
		return Lease{}, err
	}
	release := func() {
		c.Close()
		p.launcher.release(b)
	}

	tab, err := c.NewTab(ctx)
	p.launcher.notePage(b, err)
	if err != nil {
		release()
		return Lease{}, err
	}
	return Lease{Tab: tab, Release: release}, nil
}

// Warm starts the browser and a first context. It does not wait.
func (p *Pool) Warm() {
	p.launcher.warm()
	p.mu.Lock()
	p.ahead = true
	p.mu.Unlock()
	p.Restock()
}

// Restock begins the next context.
func (p *Pool) Restock() {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A spare would be an empty window on the screen, or an empty page in someone else's browser.
	wouldShow := p.launcher.options.Headed || p.launcher.options.URL != ""
	isNeeded := p.ahead && p.spare == nil && !p.closed
	if wouldShow || !isNeeded {
		return
	}

	spare := make(chan Lease, 1)
	p.spare = spare
	p.running.Go(func() {
		defer close(spare)
		ctx, cancel := context.WithTimeout(context.Background(), spareTimeout)
		defer cancel()
		// If this fails, the next session makes its own context, and gets the error itself.
		if made, err := p.make(ctx); err == nil {
			spare <- made
		}
	})
}

// RestockWhenIdle is Restock once no call has come for a while, since making a context holds up the browser's other work.
func (p *Pool) RestockWhenIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.restockTimer != nil {
		p.restockTimer.Stop()
	}
	if p.spare == nil {
		p.restockTimer = time.AfterFunc(restockDelay, p.Restock)
	}
}

// drop lets go of the spare, which would keep an old browser from draining.
func (p *Pool) drop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if spare := p.spare; spare != nil {
		p.spare = nil
		p.running.Go(func() { discard(spare) })
	}
}

func discard(spare <-chan Lease) {
	if unused, ok := <-spare; ok {
		unused.Release()
	}
}

// Close ends the browser, and every context with it.
func (p *Pool) Close() {
	p.launcher.close()
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.drop()
	p.running.Wait()
}
