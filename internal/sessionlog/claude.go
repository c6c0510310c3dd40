package sessionlog

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentid/agentid/internal/textfile"
)

// Claude Code notes each choice of model in an attachment, before the first
// command runs. Its replies name their model too, but are logged later.
var claude = format{
	name:   "claude",
	needle: `"model"`,
	model: func(line []byte) string {
		if text(line, "commandRun.command") == "model" {
			return switched
		}
		model := claudeModel(line)
		if model == "" || gjson.GetBytes(line, "isSidechain").Bool() { // a side chain is a subagent's
			return ""
		}
		return model
	},
	read: readClaude,
}

// switched stands for the model after a /model, which the log names only when the
// next turn starts.
const switched = "<switched>"

func claudeModel(line []byte) (model string) {
	switch text(line, "type") {
	case "attachment":
		if text(line, "attachment.type") == "model" {
			model = text(line, "attachment.identity.modelId")
		}
	case "assistant":
		model = text(line, "message.model")
	}
	if strings.HasPrefix(model, "<") { // it signs its own error messages "<synthetic>"
		return ""
	}
	return model
}

// readClaude knows no model while a subagent with another one is at work, since
// either of the two may have run the command.
func readClaude(f *format, s Session) Answer {
	if s.ID == "" {
		return Answer{}
	}
	path := findClaude(s)
	if path == "" {
		return Answer{}
	}
	answer := f.lastLine(path, s)
	if answer.Model == switched {
		if s.Recorded.Model == "" || answer.Time.Sub(s.Recorded.Time) > time.Second { // no hook saw the switch
			return Answer{Exact: true}
		}
		answer = Answer{}
	}
	dir := filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents")
	for _, entry := range textfile.List(dir) {
		if model, working := claudeSubagent(filepath.Join(dir, entry.Name())); working && model != cmp.Or(answer.Model, s.Recorded.Model) {
			return Answer{Exact: true}
		}
	}
	return answer
}

// abandoned is how long a subagent that never finished is taken to be at work.
const abandoned = time.Hour

func claudeSubagent(path string) (model string, working bool) {
	info, err := os.Stat(path)
	if err != nil || filepath.Ext(path) != ".jsonl" || time.Since(info.ModTime()) > abandoned {
		return "", false
	}
	file, size, err := textfile.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	line := format{needle: `"model"`, model: claudeModel}.last(file, size)
	return claudeModel(line), text(line, "message.stop_reason") != "end_turn"
}

func findClaude(s Session) string {
	nameOf := func(dir string) string { return strings.Map(dashUnlessAlphanumeric, dir) }
	return findInProjects(filepath.Join(s.Config, "projects"), s.Dir, nameOf, s.ID+".jsonl")
}

func dashUnlessAlphanumeric(r rune) rune {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return r
	}
	return '-'
}
