package startup

import (
	"strings"

	"github.com/agentid/agentid/shells"
)

// A Wrapper is code of a harness's own that it gives to "bash -c" or "zsh -c",
// and for which a shell must not do what it does for a plain command.
type Wrapper struct {
	// Pattern matches the whole of that code. "*" stands for any text, and nothing
	// else is special. It must start with the harness's own words, or it would
	// match a command that only mentions them.
	Pattern string
	Kind    Kind

	// Script, if the kind is Unstamped, names a file beside the scripts that the
	// shell reads instead.
	Script string

	// Variable, if the kind is Restoring, holds the code that the wrapper evaluates.
	Variable string
}

// A Kind says what a [Wrapper] does, and so when its shell is stamped.
type Kind string

// The kinds of wrapper.
const (
	// Unstamped code takes a snapshot of the shell, in which a stamp would outlive
	// its time, or starts another shell for the command.
	Unstamped Kind = "unstamped"
	// SelfStamping code evaluates "agentid env" itself.
	SelfStamping Kind = "self-stamping"
	// Restoring code evaluates the last command's exports, and is stamped after that.
	Restoring Kind = "restoring"
	// Fresh code is a new command, even if the markers are those of the last stamp.
	Fresh Kind = "fresh"
)

// glob returns the pattern in the shell's notation.
func (w *Wrapper) glob() string {
	parts := strings.Split(w.Pattern, "*")
	for i, part := range parts {
		if part != "" {
			parts[i] = shells.QuotePOSIX(part)
		}
	}
	return strings.Join(parts, "*")
}

// wrapperCases returns the arms of a case statement, each of which sets $1 to the
// kind and $2 to its detail.
func (r *Route) wrapperCases() string {
	var b strings.Builder
	for _, w := range r.Wrappers {
		detail := ""
		switch {
		case w.Script != "":
			detail = " " + r.file(w.Script).POSIX()
		case w.Variable != "":
			detail = " " + w.Variable
		}
		b.WriteString("    " + w.glob() + ") set -- " + string(w.Kind) + detail + " ;;\n")
	}
	return b.String()
}

// restoringCases returns an arm that runs a command for each restoring wrapper.
func (r *Route) restoringCases(command string) string {
	var b strings.Builder
	for _, w := range r.Wrappers {
		if w.Kind == Restoring {
			b.WriteString(w.glob() + ") " + command + " ;; ")
		}
	}
	return b.String()
}
