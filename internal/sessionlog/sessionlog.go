// Package sessionlog reads the current model from a harness's own log of a
// session. The formats are the harnesses' internal ones, so any surprise means
// "no answer", never an error.
package sessionlog

import (
	"slices"

	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/internal/textfile"
)

// A Session says whose log to read.
type Session struct {
	Format string // one of Formats
	Config string // the harness's own folder
	ID     string
	Dir    string // the working directory, as a hint to where the log is
}

// A format is one harness's way of logging.
type format struct {
	name   string // as an adapter gives it
	find   func(Session) (path string)
	needle string                   // every line that names the model holds this
	model  func(line []byte) string // "" if the line does not name it after all
}

var formats = []*format{&claude, &codex, &copilot}

// Formats lists the names of the formats.
func Formats() (names []string) {
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

// Model returns the model that the log names last, or "".
func Model(s Session) string {
	i := slices.IndexFunc(formats, func(f *format) bool { return f.name == s.Format })
	if i < 0 || !state.ValidKey(s.ID) {
		return ""
	}
	file, size, err := textfile.Open(formats[i].find(s))
	if err != nil {
		return ""
	}
	defer file.Close()
	return formats[i].last(file, size)
}
