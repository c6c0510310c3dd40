package program

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// Detach keeps a command from the console.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
}
