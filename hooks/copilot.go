package hooks

import (
	"strings"

	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/shells"
	"github.com/agentid/agentid/stamp"
)

// Copilot CLI gives its commands no start-up file and no BASH_ENV. But it runs
// the login profile once, in the home folder, and keeps what that exports. So
// its commands are stamped once a process, for the session and the folder that
// its sessionStart hook has noted.
var copilot = route{
	name:  "copilot",
	how:   "shell start-up files, and a hook",
	shell: true,

	noProfileOnWindows: true,

	edits: func(t *target) []fileEdit {
		e := &entry{target: t, keys: []string{"hooks", "sessionStart"}, field: "bash", command: t.commandFor(powerShell), versioned: true}
		e.value = copilotHandler{Type: "command", Bash: e.command, Timeout: timeout}
		if t.windows() {
			e.field, e.value = "powershell", copilotHandler{Type: "command", PowerShell: e.command, Timeout: timeout}
		}
		return []fileEdit{{file: t.path("{config}/hooks/agentid.json"), editor: e}}
	},
	run: runCopilot,
}

func runCopilot(c *call) (string, error) {
	dir, err := state.Find(c.Process.Env.Lookup)
	if err != nil {
		return "", err
	}
	notes, key := dir.Sessions(c.adapter.ID), "start-"+c.processKey()
	if dialect, ok := shells.Find(c.text("login")); ok {
		session, cwd, _ := strings.Cut(notes.Get(key), " ")
		req := c.request(cwd)
		req.Env = req.Env.With([]shells.Change{{Name: "COPILOT_CLI", Value: "1"}, {Name: "COPILOT_AGENT_SESSION_ID", Value: session}})
		result, _ := stamp.Resolve(req) // it names no harness, so it cannot fail
		changes := result.Changes
		for i := range changes {
			changes[i].Unset = false // it would not see that; it does see an empty value
		}
		return dialect.Format(changes)
	}
	if !c.has("source") {
		return "", nil
	}
	if key != "start-" {
		err = notes.Put(key, c.text("sessionId")+" "+c.text("cwd"))
	}
	return c.reply(`{"additionalContext":%s}`, c.text("cwd")), err
}

type copilotHandler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Timeout    int    `json:"timeoutSec"`
}
