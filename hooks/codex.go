package hooks

import (
	"github.com/agentid/agentid/shells"
)

// Codex has no env file for hooks, but it loads its own .env, which can point
// bash at the shell route's script. That needs no trust. The hooks do, and add
// the model and the context.
var codex = route{
	name: "codex",
	how:  "BASH_ENV in its .env, and hooks",
	edits: func(t *target) []fileEdit {
		file, h := codexHooks(t), handler{Command: t.command(powerShell), Timeout: timeout}
		dotenv := block{Name: "hooks", Body: "" +
			"AGENTID_CODEX_BASH_ENV=\"${BASH_ENV}\"\n" +
			"BASH_ENV=" + shells.QuoteDotenv(bashEnv(t)) + "\n" +
			"# In the sandbox, bash skips BASH_ENV unless it seems to be a child shell.\n" +
			"SHLVL=1\n"}
		start := h
		start.ContextLimit = new(int) // none; by default the model gets only 2,500 tokens
		edits := []fileEdit{
			t.grouped(file, "SessionStart", "", start),
			t.grouped(file, "PreToolUse", "Bash", h),
			{file: t.path("{config}/.env"), editor: dotenv},
		}
		// Codex runs commands in the account's shell, and only bash reads BASH_ENV.
		return append(edits, sharedEdits(t, scriptEdits, zshEdits, fishEdits, powerShellEdits)...)
	},
	check:   codexTrust,
	leaving: codexShifts,
	run:     runCodex,
}

func codexHooks(t *target) string { return t.path("{config}/hooks.json") }

func runCodex(c *call) (string, error) {
	// Commands see a subagent's id, if any, as CODEX_THREAD_ID.
	err := c.record(c.text("agent_id", "session_id"), c.text("model"))
	if c.text("hook_event_name") != "SessionStart" || c.resumed() {
		return "", err
	}
	return c.sessionStart(), err
}
