package main

import (
	"context"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"sightline/internal/base/fault"
	"sightline/internal/base/poll"
	"sightline/internal/client"
)

const (
	// shutdownTime is what the service may take to end, after its last call has.
	shutdownTime     = 30 * time.Second
	stopPollInterval = 10 * time.Millisecond
)

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "End the service and its browser",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.stop(cmd.Context()) },
	}
}

func (a *app) stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, a.settings.ActionTimeout+shutdownTime)
	defer cancel()

	token, _ := a.settings.KnownToken() // with none, no service runs, or the one that does says what is missing
	service := client.New(a.settings.URL(), token)
	isRemote := a.settings.Server != ""
	if !isRemote && !service.Running(ctx) {
		a.say("text", "no service was running")
		return nil
	}

	response, err := service.Do(ctx, http.MethodPost, "/v1/stop", nil, "")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if isRemote {
		// There is no telling when its calls have finished.
		a.say("text", "stopping")
		return nil
	}

	if !a.awaitEnd(ctx, service) {
		return fault.New(fault.Timeout, "the service takes no new calls, but has not ended yet")
	}
	a.say("text", "stopped")
	return nil
}

// awaitEnd reports whether the service and its browser ended before ctx did.
func (a *app) awaitEnd(ctx context.Context, service *client.Client) bool {
	for service.Running(ctx) {
		if poll.Sleep(ctx, stopPollInterval) != nil {
			return false
		}
	}

	running := a.runningLock()
	defer running.Close()
	// Where the lock cannot be made, the service could not hold it either, and there is nothing to wait for.
	_, _ = running.TryLockContext(ctx, stopPollInterval)
	return ctx.Err() == nil
}
