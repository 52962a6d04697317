package client

import (
	"context"
	"time"

	"sightline/internal/action"
	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
)

const maxBusyTime = 2 * time.Minute

// CallWithRetry asks again while the service is busy.
// A call that was refused as busy has not begun, so nothing runs twice.
func CallWithRetry(ctx context.Context, caller action.Caller, call action.Call) (action.Reply, error) {
	began := time.Now()
	for {
		reply, err := caller.Call(ctx, call)
		if !fault.Is(err, fault.Busy) || time.Since(began) > maxBusyTime {
			return reply, err
		}
		if poll.Sleep(ctx, time.Second) != nil {
			return reply, err
		}
	}
}
