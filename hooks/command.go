package hooks

import (
	"strings"

	"github.com/agentid/agentid/internal/portable"
	"github.com/agentid/agentid/shells"
)

// A hookShell is what a harness runs its hooks with.
type hookShell int

const (
	posix      hookShell = iota // also bash, zsh and fish
	powerShell                  // on Windows
	pipeline                    // on Windows: PowerShell, after a "|"
	words                       // on Windows: none, and quotes are not removed
)

const hooksRun = " hooks run "

// Some harnesses block a command, or a whole turn, when its hook fails. These
// wrappers keep a missing agentid from being either fatal or noisy.
const (
	posixSuffix      = " 2>/dev/null || true"
	powerShellPrefix = "try { & "
	powerShellSuffix = " } catch {}; exit 0"
)

// command returns the hook's command for a harness that on Windows usually runs
// hooks with the given shell, but may use another. A bare path works in them all.
// Claude Code uses PowerShell where there is no Git Bash.
func (t *target) command(onWindows hookShell) string {
	path := t.programWithSlashes()
	if t.windows() && (onWindows == posix || !strings.ContainsFunc(path, special)) {
		return quoteForBashAndPowerShell(path) + hooksRun + t.name
	}
	return t.commandFor(onWindows)
}

// quoteForBashAndPowerShell quotes the names in a path one by one, since to
// PowerShell a word that starts with a quote is a string and not a command.
func quoteForBashAndPowerShell(path string) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		if !strings.ContainsFunc(name, special) {
			continue
		}
		// PowerShell takes typographic quotes for plain ones.
		for _, quote := range "'‘’‚‛" {
			name = strings.ReplaceAll(name, string(quote), `'"`+string(quote)+`"'`)
		}
		names[i] = strings.ReplaceAll("'"+name+"'", "''", "")
	}
	return strings.Join(names, "/")
}

// commandFor is for a harness whose shell on Windows is certain.
func (t *target) commandFor(onWindows hookShell) string {
	switch tail := hooksRun + t.name; {
	case !t.windows() || onWindows == posix:
		return portable.Of(t.Lookup, t.programWithSlashes()).Tilde() + tail + posixSuffix
	case onWindows == powerShell:
		return powerShellPrefix + shells.QuotePowerShell(t.Program) + tail + powerShellSuffix
	case onWindows == pipeline:
		return "& " + shells.QuotePowerShell(t.Program) + tail
	default:
		return t.programWithSlashes() + tail
	}
}

func (m *Machine) programWithSlashes() string { return m.withSlashes(m.Program) }

// withSlashes returns a path as a Unix shell reads it, on Windows too.
func (m *Machine) withSlashes(path string) string {
	if m.windows() {
		return strings.ReplaceAll(path, `\`, "/")
	}
	return path
}

// special reports whether a character means something to any of the shells.
func special(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune("!\"#$%&'()*,;<=>?@[]^`{|}", r)
}
