package hooks

import (
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/portable"
	"github.com/agentid/agentid/shells"
)

// A hookCommand is a command that runs "PROGRAM hooks run NAME" and nothing else.
type hookCommand struct {
	program  portable.Path // empty for any other command
	name     string
	computed bool // the shell works out part of the program's path
}

// isOurs reports whether a command runs an agentid for this harness, and does
// nothing else.
func (t *target) isOurs(command string) bool {
	c := parseCommand(command)
	if c.program == "" {
		return false
	}
	if c.name != t.name {
		if a, _ := t.Registry.Find(c.name); a.ID != t.name {
			return false
		}
	}
	base := string(c.program[strings.LastIndexAny(string(c.program), `/\`)+1:])
	return strings.HasPrefix(base, "agentid") || c.program.Here(t.Lookup) == t.installedProgram
}

// isUsersOwn reports whether such a command was written by hand, and works.
func (t *target) isUsersOwn(command string) bool {
	c := parseCommand(command)
	if c.computed {
		return !strings.Contains(command, "' -f [char]") // which is how agentid spells non-ASCII for PowerShell
	}
	hasFolder := strings.ContainsAny(string(c.program), `/\`)
	if hasFolder && slices.Contains(t.everyCommandFor(c.program), command) {
		return false
	}
	return t.onPath(c.program.Here(t.Lookup))
}

// everyCommandFor returns each form in which any release has written the hook.
func (t *target) everyCommandFor(program portable.Path) []string {
	tail, path := hooksRun+t.name, string(program)
	commands := []string{program.Tilde() + tail + posixSuffix}
	if t.windows() {
		quoted := shells.QuotePowerShell(path)
		commands = append(commands, path+tail, quoteForBashAndPowerShell(path)+tail, powerShellPrefix+quoted+tail+powerShellSuffix, "& "+quoted+tail)
	}
	return commands
}

func parseCommand(command string) hookCommand {
	command = strings.TrimSpace(command)
	unwrapped := strings.TrimPrefix(strings.TrimPrefix(command, powerShellPrefix), "& ")
	isPowerShell := unwrapped != command
	for _, suffix := range []string{powerShellSuffix, " || true", " 2>/dev/null"} {
		unwrapped = strings.TrimSuffix(unwrapped, suffix)
	}
	at := strings.LastIndex(unwrapped, hooksRun)
	if at <= 0 {
		return hookCommand{}
	}
	word, name := unwrapped[:at], unwrapped[at+len(hooksRun):]
	if isPowerShell && strings.HasPrefix(word, "('") && strings.Contains(word, "' -f [char]") {
		return hookCommand{"agentid", name, true}
	}
	if isPowerShell {
		word = word[:1] + strings.ReplaceAll(word[1:], "''", `'"'"'`)
	}
	path, computed := unquote(word)
	return hookCommand{portable.Path(path), name, computed}
}

// unquote returns the text of one word of a shell, with "~" for the home folder,
// or nothing if it is not one word. A backslash is left, as Windows needs.
func unquote(word string) (text string, computed bool) {
	var b strings.Builder
	for _, home := range []string{"$HOME", "${HOME}"} {
		rest, quoted := strings.CutPrefix(word, `"`)
		if rest, ok := strings.CutPrefix(rest, home); ok && strings.IndexAny(rest, `/"`) == 0 {
			word = "~" + rest
			if quoted {
				word = `~"` + rest
			}
		}
	}
	var quote rune
	for _, r := range word {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == 0 && strings.ContainsRune(" \t\n;&|<>", r):
			return "", false
		default:
			computed = computed || quote != '\'' && (r == '$' || r == '`' || r == '%')
			b.WriteRune(r)
		}
	}
	if quote != 0 {
		return "", false
	}
	return b.String(), computed
}
