// Package child runs a program so that ending it ends all that it has started.
package child

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell prepares a command line as a person would type it.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe does not read quotes as Go writes them.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}

// Group makes the end of a command's context kill all that the command has started.
func Group(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
}

// Interrupt asks a Group to end. Windows has no gentle way to ask a console program.
func Interrupt(cmd *exec.Cmd) error { return cmd.Cancel() }
