package client

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

const startTimeout = 20 * time.Second

// LogName is the file in the data folder that a background service writes to.
const LogName = "service.log"

// StartInBackground makes the client start this program with args when no service answers.
func (c *Client) StartInBackground(dataDir string, args []string) {
	c.Start = func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, startTimeout)
		defer cancel()
		lock, err := lockStart(ctx, dataDir)
		if err != nil {
			return err
		}
		defer lock.Close()

		if c.Running(ctx) {
			return nil
		}
		return c.spawn(ctx, dataDir, args)
	}
}

// lockStart lets one of the clients that find no service at once start it, while the others wait.
func lockStart(ctx context.Context, dataDir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dataDir, 0o700); err != nil {
		return nil, fault.New(fault.Unreachable, "the service cannot start without its data folder: %v", err)
	}

	lock := flock.New(filepath.Join(dataDir, "start.lock"))
	_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
	if err == nil {
		return lock, nil
	}
	if ctx.Err() != nil {
		return nil, fault.New(fault.Unreachable, "another client has been starting the service for too long: %v", err)
	}
	const advice = "the service cannot start in the background, because its data folder is not writable (%v); " +
		"make it writable, or choose another with --data-dir"
	return nil, fault.New(fault.Unreachable, advice, err)
}

func (c *Client) spawn(ctx context.Context, dataDir string, args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(dataDir, LogName), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return fault.New(fault.Unreachable, "the service cannot start without its log: %v", err)
	}
	defer log.Close()

	cmd := exec.Command(self, args...) //nolint:noctx // the service outlives this client
	cmd.Dir = dataDir
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return fault.New(fault.Unreachable, "the service did not start: %v", err)
	}
	return c.awaitStart(ctx, cmd, log.Name())
}

func (c *Client) awaitStart(ctx context.Context, cmd *exec.Cmd, logPath string) error {
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()

	for !c.Running(ctx) {
		select {
		case <-exited:
			if c.Running(ctx) { // one with another data folder was quicker
				return nil
			}
			output, _ := os.ReadFile(logPath) // it only adds to the message
			return fault.New(fault.Unreachable, "the service did not start: %s", scrub.Line(string(output), 600))
		case <-ctx.Done():
			return fault.New(fault.Unreachable, "the service did not answer after starting; see %s", logPath)
		case <-time.After(3 * time.Millisecond):
		}
	}
	return nil
}
