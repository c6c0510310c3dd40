package stamp

import (
	"iter"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/record"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
)

// A command is the agent's command that a process belongs to, where a hook has
// announced it with a model of its own.
type command struct {
	list  state.Commands
	key   string            // empty if it was not announced
	shell *registry.Process // that runs it, unless it has been claimed already
	marks []record.Mark     // by which its children keep its model
}

// shells returns the ancestors below the harness, nearest first.
func (s *modelSearch) shells() []registry.Process {
	all := s.Ancestry.Processes
	if s.Scrub {
		return nil
	}
	if i := slices.IndexFunc(all, func(p registry.Process) bool { return s.id.Process != nil && p.PID == s.id.Process.PID }); i >= 0 {
		return all[:i]
	}
	return all
}

// findCommand returns what a hook announced for the command that the harness ran,
// and whether that settles the model. A command keeps the model that it started
// with, even after its shell has gone.
func (s *modelSearch) findCommand(recent state.Recent) (seen state.Seen, settled bool) {
	c, mark := &s.id.command, record.ModelSettled(s.id.Harness, s.sessionVar())
	if recent != "" {
		seen = s.findAnnounced(recent)
	}
	switch {
	case s.old.Has(mark) && (c.key == "" || s.old.Has(record.ForCommand(c.key))):
		seen, c.shell = state.Seen{Model: s.stamped(envvar.Model)}, nil
	case c.key == "":
		return seen, false
	}
	c.marks = []record.Mark{mark, record.ForCommand(c.key)}
	return seen, true
}

// findAnnounced starts at the outermost shell, which is the one that the harness
// started.
func (s *modelSearch) findAnnounced(recent state.Recent) state.Seen {
	for _, shell := range slices.Backward(s.shells()) {
		if len(shell.Args) < 3 {
			continue
		}
		for text := range commandTexts(shellCode(shell.Args), &s.adapter.Model) {
			key := state.CommandKey(text)
			if seen, found := recent.Find(key, &shell); found {
				s.id.command.key, s.id.command.shell = key, &shell
				return seen
			}
		}
	}
	return state.Seen{}
}

// shellCode returns what a shell was given to run. Its own arguments may follow.
func shellCode(args []string) string {
	if i := slices.Index(args, "-c"); i >= 0 && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") {
		return args[i+1]
	}
	return args[len(args)-1]
}

// commandTexts yields what may be the agent's own text within a shell's code. What
// comes before it may hold other hooks' code, and so look the same.
func commandTexts(code string, m *registry.Model) iter.Seq[string] {
	const maxTries = 8
	return func(yield func(string) bool) {
		if m.CommandAfter == "" {
			yield(code)
			return
		}
		code = state.Unquoted(code)
		code = code[:max(0, strings.LastIndex(code, state.Unquoted(m.CommandBefore)))]
		for range maxTries {
			_, rest, found := strings.Cut(code, state.Unquoted(m.CommandAfter))
			if !found || !yield(rest) {
				return
			}
			code = rest
		}
	}
}

// claim tells later commands with the same text that this one has started.
func (c *command) claim() {
	if c.shell != nil {
		c.list.Claim(c.key, c.shell)
	}
}
