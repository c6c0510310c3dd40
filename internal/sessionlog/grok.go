package sessionlog

import (
	"net/url"
	"path/filepath"

	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/textfile"
)

// Grok Build logs the model at the start of each turn. A subagent is a session of
// its own. The summary beside the log will not do: it may hold the user's alias.
var grok = format{
	name:   "grok",
	find:   findGrok,
	needle: `"turn_started"`,
	model: func(line []byte) string {
		if text(line, "type") != "turn_started" {
			return ""
		}
		return text(line, "model_id")
	},
}

// findGrok looks in sessions/NAME, where NAME is made from the folder that the
// session started in. That is usually the working directory or one above it.
func findGrok(s Session) string {
	sessions := filepath.Join(s.Config, "sessions")
	in := func(project string) string { return filepath.Join(sessions, project, s.ID, "events.jsonl") }
	for dir := range paths.Upward(s.Dir) {
		if path := in(url.PathEscape(dir)); textfile.Exists(path) {
			return path
		}
	}
	for _, project := range textfile.List(sessions) {
		if path := in(project.Name()); textfile.Exists(path) {
			return path
		}
	}
	return ""
}
