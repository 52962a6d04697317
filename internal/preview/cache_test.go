package preview

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestTheCacheIsBoundedAndKeepsNoFailure(t *testing.T) {
	var cache Cache[int]
	renders := 0
	get := func(key string, life time.Duration, failure error) int {
		value, _, _ := cache.Get(t.Context(), key, func(context.Context) (Rendered[int], error) {
			renders++
			return Rendered[int]{Value: renders, Bytes: maxCachedBytes * 2 / 5, KeepFor: life}, failure
		})
		return value
	}
	for i, c := range []struct {
		key     string
		life    time.Duration
		failure error
		want    int
	}{
		{"a", time.Hour, nil, 1},
		{"b", time.Hour, nil, 2},
		{"a", time.Hour, nil, 1},
		{"c", time.Hour, nil, 3},
		{"a", time.Hour, nil, 1},
		{"b", time.Hour, nil, 4},
		{"d", time.Hour, errors.New("failed"), 5},
		{"d", -time.Second, nil, 6},
		{"d", time.Hour, nil, 7},
		{"e", 0, nil, 8},
		{"e", 0, nil, 9},
	} {
		if got := get(c.key, c.life, c.failure); got != c.want {
			t.Fatalf("call %d gives render %d, want %d", i, got, c.want)
		}
	}
}
