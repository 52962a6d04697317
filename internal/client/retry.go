package client

import (
	"context"
	"time"

	"sightline/internal/action"
	"sightline/internal/base/fault"
)

const maxBusyTime = 2 * time.Minute

// CallWithRetry asks again while the service is busy. A call that was refused as busy has not begun, so nothing runs twice.
func CallWithRetry(ctx context.Context, caller action.Caller, call action.Call) (action.Reply, error) {
	for began := time.Now(); ; {
		reply, err := caller.Call(ctx, call)
		if !fault.Is(err, fault.Busy) || time.Since(began) > maxBusyTime {
			return reply, err
		}
		select {
		case <-ctx.Done():
			return reply, err
		case <-time.After(time.Second):
		}
	}
}
