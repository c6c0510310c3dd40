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

	// Variable is the one that a Restoring or Including wrapper reads.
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
	// Restoring code puts the last command's exports in a variable and evaluates
	// it. It is stamped after that.
	Restoring Kind = "restoring"
	// Including code reads the file that a variable names, just before the command.
	// It is stamped from there.
	Including Kind = "including"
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
// kind and $2 to its detail. Fresh ones go last, since forks share their words.
func (r *Route) wrapperCases() string {
	var first, last strings.Builder
	for _, w := range r.Wrappers {
		b := &first
		if w.Kind == Fresh {
			b = &last
		}
		detail := ""
		switch {
		case w.Script != "":
			detail = " " + r.file(w.Script).POSIX()
		case w.Variable != "":
			detail = " " + w.Variable
		}
		b.WriteString("    " + w.glob() + ") set -- " + string(w.Kind) + detail + " ;;\n")
	}
	return first.String() + last.String()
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
