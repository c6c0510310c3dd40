package hooks

import (
	"errors"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/jsonc"
	"github.com/agentid/agentid/internal/startup"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
)

// Claude Code evaluates the text of $CLAUDE_ENV_FILE before each command, so one
// fixed line there is enough for the stamp. The other hooks record the model.
var claude = route{
	name:    "claude-code",
	how:     "SessionStart hook",
	project: true,
	bypass:  []string{"--bare", "--safe-mode"},

	contextLimit: 10_000, // Claude Code cuts longer output down to a preview

	// Claude Code restores a snapshot of a shell, and then evaluates the env files.
	wrappers: []startup.Wrapper{
		{Kind: startup.Unstamped, Pattern: "\n      \\builtin echo '--- claude-code-snapshot-started ---'\n*"},
		{Kind: startup.Unstamped, Pattern: "SNAPSHOT_FILE=*Error: Snapshot file was not created*"}, // 2.1.83 and before
		{Kind: startup.Unstamped, Pattern: `{ 'eval' 'case ":${LD_LIBRARY_PATH:-/}:" in *; } && env`},
		{Kind: startup.SelfStamping, Pattern: "source */shell-snapshots/*# agentid:begin hook\n*" + claudeEval + "\n# agentid:end hook\n*"},
	},

	edits: claudeEdits,
	check: checkClaude,
	run:   runClaude,
}

func claudeEdits(t *target) []fileEdit {
	file, h := claudeSettings(t), handler{Type: "command", Command: t.command(posix), Timeout: timeout}
	edits := []fileEdit{t.grouped(file, "SessionStart", "", h), t.grouped(file, "PreToolUse", "Bash|PowerShell", h)}
	if t.scope == registry.ScopeProject {
		return edits
	}
	edits = append(edits, fileEdit{file: t.path("{config}/skills/agentid/.claude-plugin/plugin.json"), editor: claudePlugin(h)})
	if claudeHooksOff(t) != nil {
		edits = append(edits, shellEdits(t)...)
	}
	return edits
}

// claudePlugin holds the hooks of newer events. Claude Code 2.1.83 ignores the
// whole of a settings file that names one, with its rules for permissions.
func claudePlugin(h handler) generated {
	type events struct{ PostModelSwitch, CwdChanged, FileChanged []group }
	groups := []group{{Hooks: []handler{h}}}
	text, _ := jsonc.Encode(struct { // plain structs always encode
		Description string `json:"description"`
		Name        string `json:"name"`
		Hooks       events `json:"hooks"`
	}{edit.Generated + ", to follow a session's model and folder.", "agentid", events{groups, groups, groups}}, "  ")
	return generated(text + "\n")
}

func claudeSettings(t *target) string {
	if t.scope == registry.ScopeProject {
		return t.path(".claude/settings.local.json")
	}
	return t.path("{config}/settings.json")
}

func runClaude(c *call) (string, error) {
	// Cursor and Copilot run Claude Code's hooks too.
	if c.has("cursor_version") || !c.has("transcript_path") && c.has("timestamp") {
		return "", nil
	}
	session, model, bySubagent := c.text("session_id"), c.text("model", "to_model"), c.text("agent_id") != ""
	switch event := c.text("hook_event_name"); {
	case event == "CwdChanged" || event == "FileChanged":
		return "", writeClaudeEnvFiles(c, claudeLastFile)
	case event == "SessionStart" && !bySubagent:
		err := errors.Join(c.record(session, model), writeClaudeEnvFiles(c, claudeLastAtStart))
		return c.sessionStartOrResume(), err
	}
	// A subagent shares the session's id, so only a command's text tells whose it is.
	var err error
	if command := c.text("tool_input.command"); command != "" && (model != "" || bySubagent) {
		err = c.announce(session, command, state.Seen{Model: model}, bySubagent)
	}
	if bySubagent {
		return "", err
	}
	return "", errors.Join(err, c.record(session, model))
}
