package client

import (
	"context"
	"errors"
	"net/http"
	"time"
)

const (
	pulseInterval, pulseTimeout = 2 * time.Second, 5 * time.Second
	maxMissedPulses             = 2
)

var errSilent = errors.New("it accepts connections and answers nothing, so it is stuck or is another program")

// whileAlive ends a call whose service has stopped answering anything. How long a call may take is the service's
// to say, so the client has no limit of its own. A refused connection is no miss: a stopping service still finishes its calls.
func (c *Client) whileAlive(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	overdue := time.AfterFunc(pulseInterval, func() {
		c.awaitSilence(ctx)
		cancel(errSilent)
	})
	return ctx, func() {
		overdue.Stop()
		cancel(context.Canceled)
	}
}

func (c *Client) awaitSilence(ctx context.Context) {
	for missed := 0; ; {
		missed++
		if !c.silent(ctx) {
			missed = 0
		} else if missed == maxMissedPulses {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pulseInterval):
		}
	}
}

func (c *Client) silent(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pulseTimeout)
	defer cancel()
	response, err := c.send(ctx, http.MethodGet, "/healthz", nil, "")
	if err == nil {
		_ = response.Body.Close()
	}
	return errors.Is(err, context.DeadlineExceeded)
}
