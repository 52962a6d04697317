//go:build !windows

package agent

import (
	"os/exec"
	"syscall"
)

// endWithChildren makes a cut-off end all that the agent has started.
func endWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
