package hooks

import (
	"strings"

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
func (t *target) command(onWindows hookShell) string {
	if t.windows() && !strings.ContainsFunc(t.programWithSlashes(), special) {
		return t.programWithSlashes() + hooksRun + t.name
	}
	return t.commandFor(onWindows)
}

// commandFor is for a harness whose shell on Windows is certain.
func (t *target) commandFor(onWindows hookShell) string {
	switch tail := hooksRun + t.name; {
	case !t.windows() || onWindows == posix:
		return shells.QuotePOSIX(t.programWithSlashes()) + tail + posixSuffix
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

// parseCommand reads a command of the forms above, or the plain
// "agentid hooks run NAME". For any other, program is empty.
func parseCommand(command string) (program, name string) {
	command = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(command), powerShellPrefix), "& ")
	for _, suffix := range []string{powerShellSuffix, " || true", " 2>/dev/null"} {
		command = strings.TrimSuffix(command, suffix)
	}
	at := strings.LastIndex(command, hooksRun)
	if at <= 0 {
		return "", ""
	}
	word, name := command[:at], command[at+len(hooksRun):]
	inside := word[min(1, len(word)-1) : len(word)-1]
	switch word[:1] + word[len(word)-1:] {
	case "''":
		program = strings.NewReplacer(`'"'"'`, "'", "''", "'").Replace(inside)
		if shells.QuotePOSIX(program) != word && shells.QuotePowerShell(program) != word {
			return "", ""
		}
	case `""`:
		if !strings.Contains(inside, `"`) {
			program = inside
		}
	case "()": // PowerShell's spelling of a path that is not ASCII
		if strings.Contains(inside, "' -f [char]") {
			program = "agentid"
		}
	default:
		if !strings.ContainsAny(word, " \t;&|") {
			program = word
		}
	}
	return program, name
}
