package cli

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/mattn/go-isatty"

	"github.com/agentid/agentid/hooks"
	"github.com/agentid/agentid/internal/program"
)

// runHook never fails, even by a panic: to a harness, exit status 2 means "block
// this command". It speaks only to a person.
func (a *app) runHook(name string) {
	defer func() {
		_ = recover()
		a.status = 0
	}()
	a.silent = !isatty.IsTerminal(os.Stderr.Fd())
	if name == "" || isatty.IsTerminal(os.Stdin.Fd()) {
		a.notice(errors.New("usage: agentid hooks run NAME < PAYLOAD"))
		return
	}
	adapter, err := a.find(name)
	if err != nil {
		a.notice(err)
		return
	}
	self := os.Args[0] // an installed hook names agentid by its full path
	if !filepath.IsAbs(self) {
		self = program.Self()
	}
	reply, err := hooks.Run(adapter, hooks.Call{Input: os.Stdin, Process: a.request(), Program: self})
	a.notice(err)
	if reply != "" {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = os.Stdout.WriteString(reply)
	}
}
