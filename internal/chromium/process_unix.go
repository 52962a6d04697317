//go:build !windows

package chromium

import (
	"context"
	"os"
	"syscall"
)

// connect starts the browser on a pair of pipes. No port is open for others to find,
// and Chromium exits by itself when the pipes close, even if this process was killed.
func (p *Process) connect(context.Context) (*Transport, error) {
	commandsIn, commandsOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer commandsIn.Close()
	repliesIn, repliesOut, err := os.Pipe()
	if err != nil {
		_ = commandsOut.Close()
		return nil, err
	}
	defer repliesOut.Close()
	transport := newTransport(repliesIn, commandsOut)
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-pipe")
	p.cmd.ExtraFiles = []*os.File{commandsIn, repliesOut}
	// Distributions start Chromium from a shell script, so only its process group reaches all of it.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.start(); err != nil {
		_ = transport.Close()
		return nil, err
	}
	return transport, nil
}

func (p *Process) kill() { _ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) }

// isOurs tells this user's files from what others have put in the temporary folder.
func isOurs(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}
