package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/program"
	"github.com/agentid/agentid/stamp"
)

// A start-up file can do anything, such as replace BASH_ENV or return early. So
// whether the shell route works is found by running the shells as an agent would.

const (
	// trialAgent is the name that a trial declares itself by.
	trialAgent = "agentid-doctor"

	trialPatience = 10 * time.Second
)

var notLoaded = toDo("the shell route is not loaded in this shell", "open a new terminal, so that your shell reads its start-up files")

// shellProblems returns what keeps the shell route from stamping a command of a
// harness that is started from here.
func (t *target) shellProblems() []Problem {
	switch {
	case t.trial != nil && t.Environ != nil && !t.windows() && t.onPath("bash"):
		return t.trial()
	case !shellLoaded(t):
		return []Problem{notLoaded}
	}
	return nil
}

func (m *Machine) tryShells() []Problem {
	const command = `AI_AGENT=` + trialAgent + ` %s -c 'printf "\0\0"; env -0'`
	own := cmp.Or(m.Lookup.Get("SHELL"), "bash")
	inBash := fmt.Sprintf(command, "bash")
	if err := m.try("sh", "-c", inBash); err != nil {
		if !errors.Is(err, errNotStamped) {
			return []Problem{problemOf(err)}
		}
		// A terminal's shell is a login shell on macOS, and not on most Linux desktops.
		if m.try(own, "-i", "-c", "env "+inBash) == nil || m.try(own, "-l", "-i", "-c", "env "+inBash) == nil {
			return []Problem{notLoaded}
		}
		return []Problem{broken("bash does not stamp an agent's command, even in a new "+filepath.Base(own),
			"run: agentid hooks install; then see whether a start-up file sets BASH_ENV after agentid's block, or returns before it")}
	}
	if filepath.Base(own) == "zsh" {
		if err := m.try("sh", "-c", fmt.Sprintf(command, `"$SHELL" -l`)); err != nil {
			return []Problem{problemOf(fault.In("zsh", err))}
		}
	}
	return nil
}

var errNotStamped = errors.New("an agent's command is not stamped")

// try runs a shell for a person, and checks the environment that it prints.
func (m *Machine) try(shell string, args ...string) error {
	path, err := program.Find(shell, m.Lookup.Get(envvar.Path))
	if err != nil {
		return err
	}
	req := stamp.Request{Env: stamp.NewEnv(m.Environ), Registry: m.Registry, Dir: m.Dir, NoTerminal: true, Scrub: true, Force: true}
	scrubbed, _ := stamp.Resolve(req) // it names no harness, so it cannot fail
	ctx, cancel := context.WithTimeout(context.Background(), trialPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = scrubbed.Apply(m.Environ), m.Dir, time.Second
	program.Detach(cmd)
	output, _ := cmd.Output() // what it printed is the answer
	_, printed, _ := strings.Cut(string(output), "\x00\x00")

	req.Env, req.Scrub, req.Force = stamp.NewEnv(strings.Split(printed, "\x00")), false, false
	if req.Env[envvar.Harness] != trialAgent {
		return errNotStamped
	}
	result, _ := stamp.Resolve(req)
	if names := result.Pending(); len(names) > 0 {
		return fault.New("a start-up file undoes a layer for %s", strings.Join(names, ", ")).Try("move agentid's block to the end of that file")
	}
	return nil
}
