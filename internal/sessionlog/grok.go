package sessionlog

import (
	"net/url"
	"path/filepath"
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

func findGrok(s Session) string {
	return findInProjects(filepath.Join(s.Config, "sessions"), s.Dir, url.PathEscape, filepath.Join(s.ID, "events.jsonl"))
}
