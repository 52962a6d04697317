//go:build !windows

package client

import "syscall"

// detached keeps the service from ending with the terminal or the agent that started it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
