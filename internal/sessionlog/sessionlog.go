// Package sessionlog reads the current model from a harness's own log of a
// session. The formats are the harnesses' internal ones, so any surprise means
// "no answer", never an error.
package sessionlog

import (
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// A Session says whose log to read.
type Session struct {
	Format string // one of the registry's Log constants
	Config string // the harness's own folder
	ID     string
	Dir    string // the working directory, as a hint to where the log is
}

// A format is one harness's way of logging.
type format struct {
	find   func(Session) (path string)
	needle string                   // every line that names the model holds this
	model  func(line []byte) string // "" if the line does not name it after all
}

// Model returns the model that the log names last, or "".
func Model(s Session) string {
	var f format
	switch s.Format {
	case registry.LogClaude:
		f = claude
	case registry.LogCodex:
		f = codex
	case registry.LogCopilot:
		f = copilot
	}
	if f.find == nil || !state.ValidKey(s.ID) {
		return ""
	}
	file, size, err := textfile.Open(f.find(s))
	if err != nil {
		return ""
	}
	defer file.Close()
	return f.last(file, size)
}
