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
	todo: codexTrustStep,
	parts: func(s *site) []part {
		file, h := codexHooks(s), handler{Command: s.command(powerShell), Timeout: timeout}
		dotenv := block{Name: "hooks", Body: "" +
			"AGENTID_CODEX_BASH_ENV=\"${BASH_ENV}\"\n" +
			"BASH_ENV=" + shells.QuoteDotenv(bashEnv(s)) + "\n" +
			"# In the sandbox, bash skips BASH_ENV unless it seems to be a child shell.\n" +
			"SHLVL=1\n"}
		start := h
		start.ContextLimit = new(int) // none; by default the model gets only 2,500 tokens
		parts := []part{
			s.grouped(file, "SessionStart", "", start),
			s.grouped(file, "PreToolUse", "Bash", h),
			{file: s.path("{config}/.env"), editor: dotenv},
		}
		// Codex runs commands in the account's shell, and only bash reads BASH_ENV.
		return append(parts, sharedParts(s, scriptParts, zshParts, fishParts, powerShellParts)...)
	},
	check:   codexTrust,
	leaving: codexShifts,
	run:     runCodex,
}

func codexHooks(s *site) string { return s.path("{config}/hooks.json") }

func runCodex(c *call) (string, error) {
	// Commands see a subagent's id, if any, as CODEX_THREAD_ID.
	err := c.record(c.text("agent_id", "session_id"), c.text("model"))
	if c.text("hook_event_name") != "SessionStart" || c.resumed() {
		return "", err
	}
	return c.sessionStart(), err
}
