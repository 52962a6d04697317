// Package chromium starts a browser's process, and carries CDP messages to and from it.
package chromium

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"sightline/internal/base/fault"
	"sightline/internal/base/scrub"
)

// DeadProxy is a proxy on a port that nothing can listen on.
const DeadProxy = "socks5://127.0.0.1:0"

// Options says how to start a browser.
type Options struct {
	// Path is that of the program.
	Path              string
	Headed, Sandboxed bool
}

// Process is a Chromium that this program started.
type Process struct {
	cmd      *exec.Cmd
	Profile  *Profile
	Endpoint *url.URL // of its debugging port, if it has one
	// ProxyHost is the one name that the browser can resolve. No page knows it.
	ProxyHost string
	output    scrub.Tail
	exited    chan struct{}
}

// Start runs a browser with a new temporary profile.
func Start(ctx context.Context, options Options) (*Process, *Transport, error) {
	profile, err := newProfileFor(options.Path)
	if err != nil {
		return nil, nil, fault.New(fault.NoBrowser, "the browser's temporary profile cannot be made: %v", err)
	}

	p := &Process{Profile: profile, ProxyHost: strings.ToLower(rand.Text()) + ".invalid", exited: make(chan struct{})}
	p.cmd = exec.Command(options.Path, flags(options, profile.Dir, p.ProxyHost)...)
	p.cmd.Env = environment(os.Environ())
	p.cmd.Stdout = &p.output
	p.cmd.Stderr = &p.output
	p.cmd.WaitDelay = 200 * time.Millisecond

	transport, err := p.connect(ctx)
	if err != nil {
		return nil, nil, p.Failure(err)
	}
	return p, transport, nil
}

func (p *Process) start() error {
	if err := p.cmd.Start(); err != nil {
		return err
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // its output says more than its exit code
	}()
	return nil
}

// Stop ends the process with its children and removes the profile. Nothing in it is worth a graceful exit.
func (p *Process) Stop() {
	if p.cmd.Process != nil {
		p.kill()
		<-p.exited
	}
	p.Profile.Remove()
}

// Failure stops a browser that did not come up, and explains it in the browser's own words.
func (p *Process) Failure(cause error) error {
	p.Stop()
	said := cmp.Or(p.output.String(), cause.Error())
	name := filepath.Base(p.cmd.Path)
	return fault.New(
		fault.NoBrowser,
		"%s did not start; %s. It said: %s",
		name,
		remedyFor(p.output.String()),
		scrub.Line(said, 700),
	)
}

// remedyFor guesses from a browser's output, which is all that it leaves. The guess only chooses the advice.
func remedyFor(output string) string {
	output = strings.ToLower(output)
	switch {
	case strings.Contains(output, "error while loading shared libraries"):
		return "it lacks a library: install your system's chromium package, which brings them all, or Google Chrome"
	case strings.Contains(output, "snap to be installed"):
		return "it only stands for a snap that is not installed: run `sightline install`"
	case strings.Contains(output, "sandbox") || strings.Contains(output, "namespace") || strings.Contains(output, "chroot"):
		return "its sandbox is unavailable: allow user namespaces (in a container, with deploy/seccomp/sightline.json; " +
			"on Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`), " +
			"install Google Chrome or chromium-sandbox, or, for pages that you trust, pass --no-sandbox"
	case strings.Contains(output, "display"):
		return "there is no display for a window: leave out --headed"
	default:
		return "run `sightline doctor`"
	}
}

// Path is that of the program.
func (p *Process) Path() string { return p.cmd.Path }

// PID is the id of the process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// HasExited reports whether the process has ended.
func (p *Process) HasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}
