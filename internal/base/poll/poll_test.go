package poll

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestForLooksOnceMoreAfterItsLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		looks := 0
		done, err := For(t.Context(), time.Second, time.Millisecond, func() (bool, error) {
			looks++
			time.Sleep(2 * time.Second)
			return false, nil
		})
		if done || err != nil || looks != 2 {
			t.Errorf("%t, %v, after %d looks", done, err, looks)
		}
	})
}

func TestUntilEndsWithTheCauseOfItsContext(t *testing.T) {
	cause := errors.New("closed")
	ctx, cancel := context.WithCancelCause(t.Context())
	err := Until(ctx, time.Hour, func() (bool, error) {
		cancel(cause)
		return false, nil
	})
	if !errors.Is(err, cause) {
		t.Error(err)
	}
}
