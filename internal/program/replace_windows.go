package program

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/agentid/agentid/internal/fault"
)

// Replace runs a program in this console and returns its exit status, since
// Windows cannot replace a process.
func Replace(path string, argv, env []string) (status int, err error) {
	cmd := &exec.Cmd{Path: path, Args: argv, Env: env, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if IsBatch(path) { // whose arguments cmd.exe reads anew
		line, err := batchCommandLine(path, argv[1:])
		system, errSystem := windows.GetSystemDirectory()
		if err := errors.Join(err, errSystem); err != nil {
			return 1, fault.In(path, err)
		}
		cmd.Path, cmd.SysProcAttr = filepath.Join(system, "cmd.exe"), &syscall.SysProcAttr{CmdLine: line}
	}
	// The console sends Ctrl-C to the program as well; it decides what that means.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	err = cmd.Run()
	if cmd.ProcessState == nil {
		return 1, fault.In(path, err)
	}
	return cmd.ProcessState.ExitCode(), nil
}
