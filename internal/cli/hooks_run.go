package cli

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/agentid/agentid/hooks"
	"github.com/agentid/agentid/internal/store"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

func isHookRun(args []string) bool {
	return len(args) >= 2 && args[0] == "hooks" && args[1] == "run" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

// runHook goes around the command-line parser, and survives a panic: either would
// exit 2, which to a harness means "block this command". It speaks only to a
// person.
func (a *app) runHook(args []string) {
	defer func() { _ = recover() }()
	a.silent = !isTerminal(os.Stderr)
	if len(args) == 0 || isTerminal(os.Stdin) {
		a.notice(errors.New("usage: agentid hooks run NAME < PAYLOAD"))
		return
	}
	adapter, err := a.find(args[0])
	if err != nil {
		a.notice(err)
		return
	}
	enter := func(dir string) {
		if dir != "" && dir != a.dir && textfile.Exists(dir) {
			_ = a.enter(dir)
		}
	}
	reply, err := hooks.Run(adapter, hooks.Call{
		Input:    os.Stdin,
		Lookup:   os.LookupEnv,
		Program:  program,
		Ancestry: func() registry.Ancestry { return a.parents(adapter.Processes...) },
		Context: func(dir string, limit int) string {
			enter(dir)
			sources, _ := a.store.Context(&adapter)
			return store.JoinWithin(sources, limit)
		},
		Changes: func(command hooks.Command) []shells.Change {
			enter(command.Dir)
			req := a.request(toDriver, command.Markers...)
			req.HookHarness, req.HookModel = adapter.ID, command.Model
			result, _ := a.resolve(req)
			return result.Changes
		},
	})
	if a.notice(err); reply != "" {
		signal.Ignore(syscall.SIGPIPE)
		_, _ = os.Stdout.WriteString(reply)
	}
}
