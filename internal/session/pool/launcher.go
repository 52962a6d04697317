package pool

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"sightline/browser"
	"sightline/internal/base/fault"
)

const (
	// One long-lived session can keep a whole browser running, so only this many are left to drain.
	maxDraining = 3
	// After a successor has failed to start, the old browser serves this long before the next try.
	renewalPause = time.Minute
	// A browser whose blank pages crash this often in a row is replaced.
	maxFailedPages = 2
)

var errStopping = fault.New(fault.NoBrowser, "the service is stopping")

// instance is one run of the browser.
type instance struct {
	*browser.Browser
	started time.Time

	// Guarded by the launcher.
	served, leases int
	// failedPages counts the blank pages that have crashed, one after another.
	failedPages int
}

// launcher starts the browser when it is first needed, and again after it has died or failed to start.
// It replaces an old one without ending its sessions: new ones go to the successor, and the last to leave ends it.
type launcher struct {
	options browser.Options
	renewal Renewal
	log     *zap.Logger
	// replaced is called when an old browser has got its successor.
	replaced func()
	running  sync.WaitGroup

	mu             sync.Mutex
	current        *instance
	draining       []*instance
	starting       chan struct{}
	failure        error
	failed         time.Time
	closed         bool
	starts, losses int
}

// Renewal says when a browser is old. Chromium's own process grows with every context that it has held.
type Renewal struct {
	Age      time.Duration
	Sessions int
}

// isDue is never true of a browser that has served no session, since that has not grown.
func (r Renewal) isDue(b *instance) bool {
	isWorn := r.Sessions > 0 && b.served >= r.Sessions
	isAged := r.Age > 0 && time.Since(b.started) >= r.Age
	return b.served > 0 && (isWorn || isAged)
}

// lease returns the browser for one new session. Release it when that has ended.
func (l *launcher) lease(ctx context.Context) (*instance, error) {
	for {
		b, err := l.get(ctx)
		if err != nil {
			return nil, err
		}
		if l.leaseIfCurrent(b) {
			return b, nil
		}
	}
}

func (l *launcher) leaseIfCurrent(b *instance) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if b != l.current {
		return false
	}
	b.served++
	b.leases++
	l.renewIfOld()
	return true
}

func (l *launcher) release(b *instance) {
	l.mu.Lock()
	defer l.mu.Unlock()
	b.leases--
	l.endDrained()
}

// get returns the current browser, after waiting for a new one if that has died.
func (l *launcher) get(ctx context.Context) (*instance, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed && !l.current.alive() {
		starting := l.start()
		l.mu.Unlock()
		select {
		case <-starting:
		case <-ctx.Done():
		}
		l.mu.Lock()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if l.failure != nil {
			return nil, l.failure
		}
	}
	if l.closed {
		return nil, errStopping
	}
	return l.current, nil
}

// alive is called with the lock held.
func (b *instance) alive() bool { return b != nil && b.Err() == nil && b.failedPages < maxFailedPages }

// notePage records whether a browser could open a blank page.
func (l *launcher) notePage(b *instance, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if fault.Is(err, fault.Crashed) {
		b.failedPages++
	} else if err == nil {
		b.failedPages = 0
	}
}

// start is called with the lock held. The launch outlives the call that asked for it, since others may be waiting too.
func (l *launcher) start() <-chan struct{} {
	if l.starting == nil {
		l.starting = make(chan struct{})
		l.running.Go(l.launch)
	}
	return l.starting
}

func (l *launcher) launch() {
	launched, err := browser.Launch(context.Background(), l.options)
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.starting)
	l.starting = nil
	l.failure = err
	if err != nil {
		l.failed = time.Now()
		l.log.Error("the browser did not start", zap.Error(err))
		return
	}

	if l.current != nil {
		l.draining = append(l.draining, l.current)
		l.running.Go(l.replaced)
	}
	b := &instance{Browser: launched, started: time.Now()}
	l.current = b
	l.starts++
	l.log.Info("browser started", zap.String("version", b.Version()), zap.Int("pid", b.PID()))
	l.running.Go(func() { l.awaitEnd(b) })
	l.endDrained()
}

// awaitEnd accounts for a browser's end, and stays until its processes and profile are gone.
func (l *launcher) awaitEnd(b *instance) {
	<-b.Done()
	b.Close()
	if errors.Is(b.Err(), browser.ErrClosed) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.losses++
	l.log.Warn("browser lost", zap.Int("pid", b.PID()), zap.Error(b.Err()))
}

// endDrained is called with the lock held.
func (l *launcher) endDrained() {
	if l.closed && l.current != nil {
		l.draining = append(l.draining, l.current)
		l.current = nil
	}
	l.draining = slices.DeleteFunc(l.draining, func(b *instance) bool {
		if b.leases > 0 && !l.closed {
			return false
		}
		l.running.Go(b.Close)
		return true
	})
}

// renewIfOld is called with the lock held. The old browser serves until its successor is up, so no call waits for that.
func (l *launcher) renewIfOld() {
	b := l.current
	if !b.alive() || !l.renewal.isDue(b) {
		return
	}
	failedLately := l.failure != nil && time.Since(l.failed) < renewalPause
	if !failedLately && len(l.draining) < maxDraining {
		l.start()
	}
}

func (l *launcher) warm() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed && l.current == nil {
		l.start()
	}
}

func (l *launcher) stats() (running, starts, losses int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	running = len(l.draining)
	if l.current.alive() {
		running++
	}
	return running, l.starts, l.losses
}

func (l *launcher) close() {
	l.mu.Lock()
	l.closed = true
	l.endDrained()
	l.mu.Unlock()
	l.running.Wait()
}
