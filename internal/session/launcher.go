package session

import (
	"context"
	"sync"

	"sightline/browser"
	"sightline/internal/fault"
)

// launcher starts the browser when it is first needed, and again after it has died or failed to start.
type launcher struct {
	options browser.Options

	mu       sync.Mutex
	current  *browser.Browser
	starting chan struct{}
	failure  error
	closed   bool
}

func (l *launcher) get(ctx context.Context) (*browser.Browser, error) {
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return nil, fault.New(fault.NoBrowser, "the service is stopping")
	} else if l.current != nil && l.current.Alive() {
		defer l.mu.Unlock()
		return l.current, nil
	} else if l.starting == nil {
		l.starting = make(chan struct{})
		go l.launch(l.current)
	}
	starting := l.starting
	l.mu.Unlock()
	select {
	case <-starting:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current, l.failure
}

// launch outlives the call that asked for it, since others may be waiting too.
func (l *launcher) launch(dead *browser.Browser) {
	if dead != nil {
		dead.Close()
	}
	started, err := browser.Launch(context.Background(), l.options)
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.starting)
	l.current, l.failure, l.starting = started, err, nil
}

func (l *launcher) close() {
	l.mu.Lock()
	l.closed = true
	starting := l.starting
	l.mu.Unlock()
	if starting != nil {
		<-starting
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current != nil {
		l.current.Close()
	}
}
