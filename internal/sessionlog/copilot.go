package sessionlog

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/internal/textfile"
)

// Copilot CLI logs a subagent's events in the parent's file, with an agentId. The
// subagent's commands get a session id of their own, which no log mentions.
var copilot = format{
	name:   "copilot",
	needle: `odel"`, // of "model", "selectedModel" and "newModel"
	model:  func(line []byte) string { return copilotModel(line, "") },
	read:   readCopilot,
}

func copilotModel(line []byte, agent string) (model string) {
	switch text(line, "type") {
	case "session.start", "session.resume":
		model = text(line, "data.selectedModel")
	case "session.model_change":
		model = text(line, "data.newModel")
	case "assistant.message":
		model = text(line, "data.model")
	}
	if model == "" || text(line, "agentId") != agent {
		return ""
	}
	return model
}

func readCopilot(f *format, s Session) Answer {
	sessions := filepath.Join(s.Config, "session-state")
	if s.ID == "" || !textfile.Exists(sessions) {
		return Answer{}
	}
	if own := filepath.Join(sessions, s.ID); textfile.Exists(own) {
		return f.lastLine(filepath.Join(own, "events.jsonl"), s)
	}
	return readCopilotSubagent(sessions, s)
}

// readCopilotSubagent answers if all the subagents at work in the process have the
// same model.
func readCopilotSubagent(sessions string, s Session) Answer {
	answer := Answer{Exact: true}
	if s.Process == nil {
		return answer
	}
	lock := "inuse." + strconv.Itoa(s.Process.PID) + ".lock"
	var models []string
	for _, entry := range textfile.List(sessions) {
		if dir := filepath.Join(sessions, entry.Name()); textfile.Exists(filepath.Join(dir, lock)) {
			models = append(models, copilotSubagentModels(filepath.Join(dir, "events.jsonl"))...)
		}
	}
	models = slices.Compact(models)
	if len(models) == 1 {
		answer.Model = models[0]
	}
	return answer
}

// copilotSubagentModels returns the model of each subagent that is within a turn.
func copilotSubagentModels(log string) (models []string) {
	file, size, err := textfile.Open(log)
	if err != nil {
		return nil
	}
	defer file.Close()
	seen := map[string]bool{}
	// This accepts no line, and so is shown them all, the last one first.
	turns := format{needle: `"assistant.turn_`, model: func(line []byte) string {
		agent := text(line, "agentId")
		if !seen[agent] && state.ValidKey(agent) && text(line, "type") == "assistant.turn_start" {
			own := format{needle: agent, model: func(line []byte) string { return copilotModel(line, agent) }}
			models = append(models, own.model(own.last(file, size)))
		}
		seen[agent] = true
		return ""
	}}
	turns.last(file, size)
	return models
}
