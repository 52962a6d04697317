package preview

import (
	"context"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"
)

// The cache drops what was used longest ago to stay within both.
const (
	maxCachedBytes = 64 << 20
	maxCachedCount = 1000
)

// Rendered is a value for a Cache.
type Rendered[T any] struct {
	Value T
	Bytes int
	// KeepFor is zero for one that only the callers who are waiting for it are to get.
	KeepFor time.Duration
}

// Cache keeps the results of signed addresses for a while. The zero value is ready.
type Cache[T any] struct {
	rendering singleflight.Group

	mu    sync.Mutex
	kept  *simplelru.LRU[string, cached[T]]
	bytes int
}

type cached[T any] struct {
	value   T
	bytes   int
	expires time.Time
}

// Get gives a value, and how much longer it is kept. Callers who ask at once share one call of render,
// which outlasts any of them. A failure is not kept.
func (c *Cache[T]) Get(
	ctx context.Context,
	key string,
	render func(context.Context) (Rendered[T], error),
) (T, time.Duration, error) {
	shared := c.rendering.DoChan(key, func() (any, error) {
		if entry, ok := c.find(key); ok {
			return entry, nil
		}
		rendered, err := render(context.WithoutCancel(ctx))
		entry := cached[T]{value: rendered.Value, bytes: rendered.Bytes + len(key)}
		if err != nil || rendered.KeepFor == 0 {
			return entry, err
		}
		entry.expires = time.Now().Add(rendered.KeepFor)
		return entry, c.keep(key, entry)
	})

	select {
	case done := <-shared:
		entry := done.Val.(cached[T])
		return entry.value, max(0, time.Until(entry.expires)), done.Err
	case <-ctx.Done():
		var none T
		return none, 0, context.Cause(ctx)
	}
}

func (c *Cache[T]) find(key string) (cached[T], bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.kept == nil {
		return cached[T]{}, false
	}
	entry, ok := c.kept.Get(key)
	if ok && time.Now().After(entry.expires) {
		c.kept.Remove(key)
		return cached[T]{}, false
	}
	return entry, ok
}

// keep follows a find that failed, so the key is new.
func (c *Cache[T]) keep(key string, entry cached[T]) error {
	if entry.bytes > maxCachedBytes/2 {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.kept == nil {
		kept, err := simplelru.NewLRU(maxCachedCount, func(_ string, dropped cached[T]) { c.bytes -= dropped.bytes })
		if err != nil {
			return err
		}
		c.kept = kept
	}

	c.kept.Add(key, entry)
	c.bytes += entry.bytes
	for c.bytes > maxCachedBytes {
		c.kept.RemoveOldest()
	}
	return nil
}
