package sessionlog

import "path/filepath"

// Copilot CLI logs its subagents' events in the same file, with an agentId.
var copilot = format{
	name: "copilot",
	find: func(s Session) string {
		return filepath.Join(s.Config, "session-state", s.ID, "events.jsonl")
	},
	needle: `odel"`, // of "model", "selectedModel" and "newModel"
	model: func(line []byte) (model string) {
		switch text(line, "type") {
		case "session.start", "session.resume":
			model = text(line, "data.selectedModel")
		case "session.model_change":
			model = text(line, "data.newModel")
		case "assistant.message":
			model = text(line, "data.model")
		}
		if text(line, "agentId") != "" {
			return ""
		}
		return model
	},
}
