package browser

import (
	"context"
	"sync"
)

// monitor is a mutex whose holders can be waited for: each Unlock wakes those who await a condition.
type monitor struct {
	mu      sync.Mutex
	changed chan struct{}
}

func (m *monitor) Lock() { m.mu.Lock() }

func (m *monitor) Unlock() {
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
	m.mu.Unlock()
}

// await returns when ready, which runs under the lock, is true.
func (m *monitor) await(ctx context.Context, ready func() bool) error {
	for {
		m.mu.Lock()
		if ready() {
			m.mu.Unlock()
			return nil
		}
		changed := m.nextChange()
		m.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// nextChange gives a channel that the next Unlock closes. It is called with the lock held.
func (m *monitor) nextChange() <-chan struct{} {
	if m.changed == nil {
		m.changed = make(chan struct{})
	}
	return m.changed
}

// view reads under the lock, and wakes nobody.
func view[T any](m *monitor, read func() T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return read()
}
