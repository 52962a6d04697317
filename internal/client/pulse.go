package client

import (
	"context"
	"errors"
	"net/http"
	"time"

	"sightline/internal/base/poll"
)

const (
	pulseInterval   = 2 * time.Second
	pulseTimeout    = 5 * time.Second
	maxMissedPulses = 2
)

var errSilent = errors.New("it accepts connections and answers nothing, so it is stuck or is another program")

// whileAlive ends a call whose service has stopped answering anything. How long a call may take is the service's
// to say, so the client has no limit of its own.
// A refused connection is no miss: a stopping service still finishes its calls.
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
	missed := 0
	_ = poll.Until(ctx, pulseInterval, func() (bool, error) { // it fails only when the call has ended
		if c.silent(ctx) {
			missed++
		} else {
			missed = 0
		}
		return missed == maxMissedPulses, nil
	})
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
