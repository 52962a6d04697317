package agent

import (
	"os/exec"
	"strconv"
)

// endWithChildren makes a cut-off end all that the agent has started.
func endWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
}
