package suite

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"sightline/internal/base/child"
	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

const (
	graceToEnd    = 5 * time.Second
	readyInterval = 50 * time.Millisecond
	// A dev server may compile its first page for long.
	answerTime       = 30 * time.Second
	shownOutputLines = 20
)

// App is the command that serves the pages under test.
type App struct {
	Command string
	// URL answers once the app is ready.
	URL     string
	Timeout time.Duration
}

// process is a started App.
type process struct {
	cmd    *exec.Cmd
	output scrub.Tail
	// ended is closed once failure is set.
	ended   chan struct{}
	failure error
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
	p, err := startProcess(ctx, a.Command)
	if err != nil {
		return nil, fault.New(fault.Invalid, "--start cannot be run: %v", err)
	}
	if err := a.awaitAnswer(ctx, p); err != nil {
		p.stop()
		return nil, fault.New(fault.Unreachable, "%v; its last output:\n  %s", err, strings.Join(p.lastLines(), "\n  "))
	}
	return p.stop, nil
}

func startProcess(ctx context.Context, command string) (*process, error) {
	p := &process{cmd: child.Shell(context.WithoutCancel(ctx), command), ended: make(chan struct{})}
	p.cmd.Env = child.Environment(p.cmd)
	p.cmd.Stdout = &p.output
	p.cmd.Stderr = &p.output
	child.Group(p.cmd)

	// Some dev servers end when their input does.
	if _, err := p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.failure = p.cmd.Wait()
		close(p.ended)
	}()
	return p, nil
}

// stop asks the process to end, and then kills what is left of it. Both fail only if nothing is left.
func (p *process) stop() {
	_ = child.Interrupt(p.cmd)
	select {
	case <-p.ended:
	case <-time.After(graceToEnd):
	}
	_ = p.cmd.Cancel()
}

func (p *process) lastLines() []string {
	lines := strings.Split(strings.TrimSpace(p.output.String()), "\n")
	return lines[max(0, len(lines)-shownOutputLines):]
}

func (a App) awaitAnswer(ctx context.Context, p *process) error {
	ctx, cancel := context.WithTimeout(ctx, a.Timeout)
	defer cancel()

	ended := p.ended
	for !a.answers(ctx) {
		select {
		case <-ended:
			if p.failure != nil {
				return fmt.Errorf("the --start command ended (%w) before %s answered", p.failure, scrub.URL(a.URL))
			}
			// A command that succeeds may have left the app running, as docker compose up -d does.
			ended = nil
		case <-ctx.Done():
			return fmt.Errorf("%s did not answer within %s of --start (--start-timeout)", scrub.URL(a.URL), a.Timeout)
		case <-time.After(readyInterval):
		}
	}
	return nil
}

// answers is true for any status but those of a proxy whose app is not up yet.
// Whether the page and its certificate are right is for the checks to say.
func (a App) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL, nil)
	if err != nil {
		return false
	}
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()

	switch response.StatusCode {
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return false
	}
	return true
}
