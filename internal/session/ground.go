package session

import (
	"context"
	"sync"
	"time"

	"sightline/browser"
	"sightline/internal/fault"
	"sightline/internal/netpolicy"
)

const (
	spareTimeout = time.Minute
	// Calls that are further apart than this come from someone who thinks between them.
	lull = 300 * time.Millisecond
)

// ground is what a session stands on: a context's first tab, and the way to give both back.
type ground struct {
	tab     *browser.Tab
	release func()
}

// grounds makes blank contexts. Most of the cost of one is the start of its renderer, so it keeps the next one ready.
// A context is never used twice.
type grounds struct {
	launcher *launcher
	policy   netpolicy.Policy
	running  sync.WaitGroup

	mu sync.Mutex
	// ahead is true once more sessions are likely: a program that opens only one should not pay for two.
	ahead, used, closed bool
	spare               chan ground // it gives one, or is closed if that failed
	lull                *time.Timer
}

// take gives a context with the options set. Nothing has happened in it yet, so if its browser or renderer dies meanwhile, another is made.
func (g *grounds) take(ctx context.Context, wanted browser.ContextOptions) (next ground, err error) {
	for range maxFailedPages + 2 {
		if next, err = g.next(ctx); err == nil {
			if err = next.tab.Context().Configure(ctx, wanted); err == nil {
				return next, nil
			}
			next.release()
		}
		if !fault.Is(err, fault.Crashed) {
			break
		}
	}
	return ground{}, err
}

func (g *grounds) next(ctx context.Context) (ground, error) {
	g.mu.Lock()
	spare := g.spare
	g.spare, g.ahead, g.used = nil, g.ahead || g.used, true
	g.mu.Unlock()
	if spare != nil {
		select {
		case ready, ok := <-spare:
			if ok {
				return ready, nil
			}
		case <-ctx.Done():
			go discard(spare)
			return ground{}, context.Cause(ctx)
		}
	}
	return g.make(ctx)
}

func (g *grounds) make(ctx context.Context) (ground, error) {
	b, err := g.launcher.lease(ctx)
	if err != nil {
		return ground{}, err
	}
	c, err := b.NewContext(ctx, browser.ContextOptions{Policy: g.policy})
	if err != nil {
		g.launcher.release(b)
		return ground{}, err
	}
	made := ground{release: func() {
		c.Close()
		g.launcher.release(b)
	}}
	made.tab, err = c.NewTab(ctx)
	g.launcher.notePage(b, err)
	if err != nil {
		made.release()
	}
	return made, err
}

func (g *grounds) expectMore() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.ahead = true
}

// restock begins the next context.
func (g *grounds) restock() {
	g.mu.Lock()
	defer g.mu.Unlock()
	// A spare would be an empty window on the screen, or an empty page in someone else's browser.
	if options := g.launcher.options; g.ahead && g.spare == nil && !g.closed && !options.Headed && options.URL == "" {
		spare := make(chan ground, 1)
		g.spare = spare
		g.running.Go(func() {
			defer close(spare)
			ctx, cancel := context.WithTimeout(context.Background(), spareTimeout)
			defer cancel()
			if made, err := g.make(ctx); err == nil {
				spare <- made
			}
		})
	}
}

// restockAfterLull is restock once no call has come for a while, since making a context holds up the browser's other work.
func (g *grounds) restockAfterLull() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.lull != nil {
		g.lull.Stop()
	}
	if g.spare == nil {
		g.lull = time.AfterFunc(lull, g.restock)
	}
}

// drop lets go of the spare, which would keep an old browser from draining.
func (g *grounds) drop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if spare := g.spare; spare != nil {
		g.spare = nil
		g.running.Go(func() { discard(spare) })
	}
}

func discard(spare <-chan ground) {
	if unused, ok := <-spare; ok {
		unused.release()
	}
}

func (g *grounds) close() {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	g.drop()
	g.running.Wait()
}
