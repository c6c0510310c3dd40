package state

import (
	"cmp"
	"os"
	"strings"
	"syscall"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/record"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// Commands is the list of a session's commands, where its agents may use different
// models and nothing in a command's environment says which agent ran it. A hook
// announces each command by its text, and the command's shell then claims it.
//
// Each is one line, appended in one write, so that agents need no lock:
//
//	KEY <tab> main|subagent <tab> MODEL <tab> SESSION
//	KEY <tab> claimed <tab> SHELL <tab>
type Commands struct {
	table Table
	key   string
}

// recentCommands is how much of the list's end is read: some 300 commands.
const recentCommands = 32 << 10

// Commands returns the list of a session.
func (t Table) Commands(session string) Commands { return Commands{t, session + ".commands"} }

// CommandKey identifies a command's text however a harness has quoted it, or
// taken its input away.
func CommandKey(text string) string {
	mark := record.ForCommand(Unquoted(text))
	return string(mark[:])
}

// Unquoted returns shell code without its quotes, spaces and redirections of
// input from /dev/null.
func Unquoted(code string) string {
	return strings.ReplaceAll(strings.Map(func(r rune) rune {
		if r <= ' ' || r == '\'' || r == '"' || r == '\\' {
			return -1
		}
		return r
	}, code), "</dev/null", "")
}

// Announce records that a command is about to run.
func (c Commands) Announce(key string, seen Seen, bySubagent bool) error {
	agent := "main"
	if bySubagent {
		agent = "subagent"
	}
	return c.append(key, agent, plainName(seen.Model), plainName(seen.Session))
}

// Claim records that a shell has started an announced command. In a sandbox that
// fails, which only leaves later commands with the same text in doubt.
func (c Commands) Claim(key string, shell *registry.Process) {
	_ = c.append(key, "claimed", ProcessKey(shell), "")
}

func (c Commands) append(fields ...string) error {
	if !ValidKey(c.key) {
		return fault.At(c.table.dir, 0, "bad key")
	}
	path := c.table.Path(c.key)
	if !textfile.Exists(path) {
		if err := c.table.makeRoom(); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return fault.In(path, err)
	}
	_, err = f.WriteString(strings.Join(fields, "\t") + "\n")
	return fault.In(path, cmp.Or(err, f.Close()))
}

// Recent is the end of a list of commands.
type Recent string

// Recent reads the end of the list. It is empty if no hook keeps one.
func (c Commands) Recent() Recent {
	if !ValidKey(c.key) {
		return ""
	}
	f, size, err := textfile.Open(c.table.Path(c.key))
	if err != nil {
		return ""
	}
	defer f.Close()
	tail := make([]byte, min(size, recentCommands))
	n, _ := f.ReadAt(tail, size-int64(len(tail)))
	return Recent(tail[:n])
}

// Find returns what was announced for the command of a shell. An announcement that
// another shell has claimed is used up. If agents with different models are
// waiting to run the same text, the model is unknown.
func (r Recent) Find(key string, shell *registry.Process) (seen Seen, found bool) {
	seen, waiting := r.find(key)
	if waiting == 0 && !strings.Contains(string(r), key+"\tclaimed\t"+ProcessKey(shell)+"\t") {
		return Seen{}, false
	}
	return seen, true
}

func (r Recent) find(key string) (seen Seen, waiting int) {
	claimedBy := map[string]bool{}
	for line := range strings.Lines(string(r)) {
		if !strings.HasPrefix(line, key) || !strings.HasSuffix(line, "\n") {
			continue
		}
		switch fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); {
		case len(fields) != 4:
		case fields[1] == "claimed":
			if !claimedBy[fields[2]] {
				claimedBy[fields[2]], waiting = true, max(0, waiting-1)
			}
		case waiting == 0:
			seen, waiting = Seen{Model: fields[2], Session: fields[3]}, 1
		default:
			waiting++
			if seen.Model != fields[2] {
				seen.Model = ""
			}
			if seen.Session != fields[3] {
				seen.Session = ""
			}
		}
	}
	return seen, waiting
}

// SubagentWaits reports whether a subagent with another model than this one has
// announced a command that no shell has claimed.
func (r Recent) SubagentWaits(model string) bool {
	for line := range strings.Lines(string(r)) {
		if key, rest, ok := strings.Cut(line, "\tsubagent\t"); ok && !strings.HasPrefix(rest, model+"\t") {
			if _, waiting := r.find(key); waiting > 0 {
				return true
			}
		}
	}
	return false
}
