package preview

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

// The cache drops what was used longest ago to stay within both.
const maxCachedBytes, maxCachedCount = 64 << 20, 1000

// Cache keeps the results of signed addresses for a while. The zero value is ready.
type Cache[T any] struct {
	making singleflight.Group

	mu   sync.Mutex
	kept []cached[T] // the one used last is at the end
}

type cached[T any] struct {
	key     string
	value   T
	size    int
	expires time.Time
}

// Get gives a kept value and how much longer it is kept. Callers who ask at once share one call of render, which outlasts any of them.
// A failure is not kept.
func (c *Cache[T]) Get(
	ctx context.Context,
	key string,
	life time.Duration,
	render func(context.Context) (value T, size int, err error),
) (T, time.Duration, error) {
	result := c.making.DoChan(key, func() (any, error) {
		if found, ok := c.find(key); ok {
			return found, nil
		}
		value, size, err := render(context.WithoutCancel(ctx))
		made := cached[T]{key, value, size + len(key), time.Now().Add(life)}
		if err == nil {
			c.keep(made)
		}
		return made, err
	})
	select {
	case done := <-result:
		got := done.Val.(cached[T])
		return got.value, time.Until(got.expires), done.Err
	case <-ctx.Done():
		var none T
		return none, 0, context.Cause(ctx)
	}
}

func (c *Cache[T]) find(key string) (found cached[T], ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = slices.DeleteFunc(c.kept, func(e cached[T]) bool { return time.Now().After(e.expires) })
	at := slices.IndexFunc(c.kept, func(e cached[T]) bool { return e.key == key })
	if at < 0 {
		return found, false
	}
	found = c.kept[at]
	c.kept = append(slices.Delete(c.kept, at, at+1), found)
	return found, true
}

func (c *Cache[T]) keep(made cached[T]) {
	if made.size > maxCachedBytes/2 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = append(c.kept, made)
	size := 0
	for _, e := range c.kept {
		size += e.size
	}
	for size > maxCachedBytes || len(c.kept) > maxCachedCount {
		size, c.kept = size-c.kept[0].size, slices.Delete(c.kept, 0, 1)
	}
}
