package hooks

import (
	"cmp"
	"errors"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/envfile"
	"github.com/agentid/agentid/internal/jsonc"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

// Claude Code evaluates the text of $CLAUDE_ENV_FILE before each command, so one
// fixed line there is enough. A silent PreToolUse hook records the model.
var claude = route{
	name:    "claude-code",
	how:     "SessionStart hook",
	project: true,
	bypass:  []string{"--bare"},

	contextLimit: 10_000, // Claude Code cuts longer output down to a preview

	edits: func(t *target) []fileEdit {
		file, h := claudeSettings(t), handler{Command: t.command(posix), Timeout: timeout}
		return []fileEdit{
			t.grouped(file, "SessionStart", "", h),
			t.grouped(file, "PreToolUse", "Bash|PowerShell", h),
		}
	},
	check: func(t *target) []Problem { return disabledBy(t, claudeSettings(t), 't', "disableAllHooks") },
	run:   runClaude,
}

func claudeSettings(t *target) string {
	if t.scope == registry.ScopeProject {
		return t.path(".claude/settings.local.json")
	}
	return t.path("{config}/settings.json")
}

// disabledBy reports a setting that is true (kind 't') or false ('f').
func disabledBy(t *target, file string, kind byte, keys ...string) []Problem {
	if d, err := edit.Read(file); err == nil {
		if root, _ := d.JSON(); jsonc.Kind(jsonc.Member(root, keys...)) == kind {
			return []Problem{broken(file+`: "`+keys[0]+`" turns hooks off`, "remove that setting").losesContext()}
		}
	}
	return nil
}

// claudeEval ends the line in $CLAUDE_ENV_FILE. Anything that the line printed
// would become part of the command's output.
const claudeEval = ` env --format export 2>/dev/null)"`

func runClaude(c *call) (string, error) {
	// Cursor and Copilot run Claude Code's hooks too.
	if c.has("cursor_version") || !c.has("transcript_path") && c.has("timestamp") {
		return "", nil
	}
	// A subagent shares the session's id, so only a command's text tells whose it is.
	session, model, bySubagent := c.text("session_id"), c.text("model", "to_model"), c.text("agent_id") != ""
	var err error
	if command := c.text("tool_input.command"); command != "" && model != "" {
		err = c.announce(session, command, state.Seen{Model: model}, bySubagent)
	}
	if bySubagent {
		return "", err
	}
	err = errors.Join(err, c.record(session, model))
	if c.text("hook_event_name") != "SessionStart" {
		return "", err
	}
	if file := c.Process.Env["CLAUDE_ENV_FILE"]; file != "" {
		m := Machine{Program: cmp.Or(c.Program, "agentid")}
		sh, _ := shells.Find("export")
		line := `eval "$(` + shells.QuotePOSIX(m.programWithSlashes()) + claudeEval + "\n"
		err = errors.Join(err, envfile.Write(file, envfile.Hook, sh, line))
	}
	if c.resumed() {
		return "", err
	}
	return c.sessionStart(), err
}
