package sessionlog

import (
	"path/filepath"

	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/internal/textfile"
)

// Qwen Code keeps the main agent's model in a variable, even for a subagent's
// commands. A subagent's own model is in a file that describes it.
var qwen = format{name: "qwen", read: readQwen}

func readQwen(_ *format, s Session) Answer {
	agent := s.Lookup.Get("QWEN_CODE_AGENT_ID")
	if agent == "" {
		return Answer{}
	}
	dir := s.Lookup.Get("QWEN_CODE_PROJECT_DIR")
	if !filepath.IsAbs(dir) || !state.ValidKey(agent) {
		return Answer{Exact: true}
	}
	meta, _ := textfile.Read(filepath.Join(dir, "subagents", s.ID, "agent-"+agent+".meta.json"), textfile.MaxSource)
	return Answer{Model: text(meta, "persistedCliFlags.model"), Exact: true}
}
