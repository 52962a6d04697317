package api

import (
	"runtime/debug"
	"sync"
)

const hurriedPercent = 10

// collector stops Go from letting garbage grow as large as the large requests that are in memory.
// The setting is the whole process's, so a server inside another program has a nil collector, which does nothing.
type collector struct {
	mu           sync.Mutex
	requests     int
	usualPercent int
}

var processCollector collector

func (c *collector) hurry() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()

	c.requests++
	if c.requests == 1 {
		c.usualPercent = debug.SetGCPercent(hurriedPercent)
	}
}

func (c *collector) relax() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()

	c.requests--
	if c.requests == 0 {
		debug.SetGCPercent(c.usualPercent)
	}
}
