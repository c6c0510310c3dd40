package hooks

import (
	"errors"
	"path/filepath"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/jsonc"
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

	contextLimit: 10_000, // of any more, the model gets a short preview

	parts: func(s *site) []part {
		file, h := claudeSettings(s), handler{Command: s.command(posix), Timeout: timeout}
		// Agent and Task start subagents, whose own payloads are ignored.
		return []part{s.grouped(file, "SessionStart", "", h), s.grouped(file, "PreToolUse", "Bash|PowerShell|Agent|Task", h)}
	},
	check: func(s *site) []Problem { return disabledBy(s, claudeSettings(s), 't', "disableAllHooks") },
	run:   runClaude,
}

func claudeSettings(s *site) string {
	if s.scope == registry.ScopeProject {
		return s.path(".claude/settings.local.json")
	}
	return s.path("{config}/settings.json")
}

// disabledBy reports a setting that is true (kind 't') or false ('f').
func disabledBy(s *site, file string, kind byte, keys ...string) []Problem {
	if d, err := s.session.Open(file); err == nil {
		if root, _ := d.JSON(); jsonc.Kind(jsonc.Member(root, keys...)) == kind {
			return []Problem{{file + `: "` + keys[0] + `" turns hooks off`, "remove that setting"}}
		}
	}
	return nil
}

// claudeEval ends the line in $CLAUDE_ENV_FILE. Anything that the line printed
// would become part of the command's output.
const claudeEval = ` env --format export 2>/dev/null)"`

func runClaude(c *call) (string, error) {
	// Cursor and Copilot run Claude Code's hooks too. A subagent shares the
	// session's id, so recording its model would race with the main one's.
	if c.has("cursor_version") || !c.has("transcript_path") && c.has("timestamp") || c.text("agent_id") != "" {
		return "", nil
	}
	err := c.record(c.text("session_id"), c.text("model", "to_model"))
	if c.text("hook_event_name") != "SessionStart" {
		return "", err
	}
	if file := c.Lookup.Get("CLAUDE_ENV_FILE"); file != "" && c.Program != nil {
		m := Machine{Program: c.Program()}
		line := `eval "$(` + shells.QuotePOSIX(m.programWithSlashes()) + claudeEval + "\n"
		_, errFile := edit.Run(edit.Options{Dir: filepath.Dir(file), NoSync: true}, func(s *edit.Session) error {
			d, err := s.Open(file)
			if err != nil {
				return err
			}
			return d.SetPastedBlock(edit.Block{Name: "hook", Body: line, Exact: true})
		})
		err = errors.Join(err, errFile)
	}
	if c.resumed() {
		return "", err
	}
	return c.sessionStart(), err
}
