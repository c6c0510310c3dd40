package sessionlog

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentid/agentid/internal/textfile"
)

// Claude Code notes each choice of model in an attachment, before the first
// command runs. Its replies name their model too, but are logged later.
var claude = format{
	name:   "claude",
	find:   findClaude,
	needle: `"model"`,
	model: func(line []byte) (model string) {
		switch text(line, "type") {
		case "attachment":
			if text(line, "attachment.type") == "model" {
				model = text(line, "attachment.identity.modelId")
			}
		case "assistant":
			model = text(line, "message.model")
		}
		// It signs its own error messages "<synthetic>"; a side chain is a subagent's.
		if model == "" || model[0] == '<' || gjson.GetBytes(line, "isSidechain").Bool() {
			return ""
		}
		return model
	},
}

// findClaude looks in projects/NAME, where NAME is made from the folder that the
// session started in. That is usually the working directory or one above it.
func findClaude(s Session) string {
	projects := filepath.Join(s.Config, "projects")
	in := func(project string) (string, bool) {
		path := projects + string(filepath.Separator) + project + string(filepath.Separator) + s.ID + ".jsonl"
		return path, textfile.Exists(path)
	}
	for dir := s.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if path, ok := in(strings.Map(dashUnlessAlphanumeric, dir)); ok {
			return path
		}
	}
	for _, project := range textfile.List(projects) {
		if path, ok := in(project.Name()); ok {
			return path
		}
	}
	return ""
}

func dashUnlessAlphanumeric(r rune) rune {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return r
	}
	return '-'
}
