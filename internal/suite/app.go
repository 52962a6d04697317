package suite

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"time"

	"sightline/internal/base/child"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

const graceToEnd = 5 * time.Second

// App is the command that serves the pages under test.
type App struct {
	Command string
	// URL answers once the app is ready.
	URL     string
	Timeout time.Duration
}

// Start runs the command and waits for the app. Stop ends it, with all that it has started.
func (a App) Start(ctx context.Context) (stop func(), err error) {
	// Checks of a server that was left running would say nothing of this build.
	if a.answers(ctx) {
		return nil, fault.New(
			fault.Invalid,
			"%s answers before --start has run; stop what serves it, or leave out --start",
			scrub.URL(a.URL),
		)
	}
	var output scrub.Tail
	cmd := child.Shell(context.WithoutCancel(ctx), a.Command)
	cmd.Env = child.Environment(cmd)
	cmd.Stdout, cmd.Stderr = &output, &output
	child.Group(cmd)
	// Some dev servers end when their input does.
	if _, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "--start cannot be run: %v", err)
	}
	ended, result := make(chan struct{}), make(chan error, 1)
	go func() {
		result <- cmd.Wait()
		close(ended)
	}()
	stop = func() {
		_ = child.Interrupt(cmd)
		select {
		case <-ended:
		case <-time.After(graceToEnd):
		}
		_ = cmd.Cancel()
	}
	if problem := a.await(ctx, result); problem != "" {
		stop()
		lines := strings.Split(strings.TrimSpace(output.String()), "\n")
		return nil, fault.New(
			fault.Unreachable,
			"%s; its last output:\n  %s",
			problem,
			strings.Join(lines[max(0, len(lines)-20):], "\n  "),
		)
	}
	return stop, nil
}

func (a App) await(ctx context.Context, result <-chan error) (problem string) {
	ctx, cancel := context.WithTimeout(ctx, a.Timeout)
	defer cancel()
	for !a.answers(ctx) {
		select {
		case err := <-result:
			// A command that succeeds may have left the app running, as docker compose up -d does.
			if err != nil {
				return fmt.Sprintf("the --start command ended (%v) before %s answered", err, scrub.URL(a.URL))
			}
		case <-ctx.Done():
			return fmt.Sprintf("%s did not answer within %s of --start (--start-timeout)", scrub.URL(a.URL), a.Timeout)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return ""
}

// answers is true for any status but those of a proxy whose app is not up yet. Whether the page is right is for the checks to say.
func (a App) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL, nil)
	if err != nil {
		return false
	}
	response, err := (&http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}).RoundTrip(
		request,
	)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode < http.StatusBadGateway || response.StatusCode > http.StatusGatewayTimeout
}
