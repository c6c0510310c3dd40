//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// Detach keeps a command from the terminal, which an interactive shell would take.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
