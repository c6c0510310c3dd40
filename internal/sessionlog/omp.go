package sessionlog

import "strings"

// oh-my-pi tells each command where its log is. A subagent has a log of its own.
var omp = format{
	name:   "omp",
	find:   func(s Session) string { return s.Lookup.Get("PI_SESSION_FILE") },
	needle: `"model":`,
	model: func(line []byte) string {
		if text(line, "type") == "model_change" {
			_, model, _ := strings.Cut(text(line, "model"), "/") // after the provider
			return model
		}
		if text(line, "message.role") == "assistant" {
			return text(line, "message.model")
		}
		return ""
	},
}
