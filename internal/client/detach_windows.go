package client

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached keeps the service from ending with the terminal or the agent that started it.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.DETACHED_PROCESS}
}
