// Package startup generates the shell route: the scripts by which a shell
// stamps itself as it starts, and the blocks that read them from a user's
// start-up files.
//
// A script decides with no process whether an agent may be driving, and only
// then evaluates "agentid env". That quick check is derived from the adapters'
// conditions once, in check.go, and each dialect only spells it. Apart from the
// variables that a script exports, a shell cannot tell that it is there.
package startup

import (
	"embed"
	"path"
	"strings"

	"github.com/agentid/agentid/internal/portable"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

// The scripts, by their file names.
const (
	EnvSh     = "env.sh"      // read by the start-up files of sh, bash and zsh
	BashEnvSh = "bash-env.sh" // read by every bash script, through BASH_ENV
	stampSh   = "stamp.sh"    // read by those two under an agent
	checkSh   = "check.sh"    // the quick check
	ownSh     = "own.sh"      // reads the user's own BASH_ENV
	laterSh   = "later.sh"    // stamps again, from a trap
	EnvFish   = "env.fish"
	EnvPS1    = "env.ps1"
)

//go:embed scripts
var templates embed.FS

// A Route describes one installation of the shell route.
type Route struct {
	Dir      portable.Path // the folder of the scripts, whose name is "agentid"
	Program  portable.Path // agentid itself
	Adapters []registry.Adapter
	Wrappers []Wrapper
}

// Scripts returns the text of each script, by its file name.
func (r *Route) Scripts() map[string]string {
	check := newCheck(r.Adapters)
	common := func(d *dialect) []string {
		return []string{
			"{{CHECK}}", d.spell(check.rules),
			"{{NAMES}}", d.names(check.names),
			"{{MARKERS}}", d.concatenate(check.markers),
			"{{PROGRAM}}", d.path(r.Program),
			"{{BASH_ENV}}", d.quote(r.BashEnv()),
			"{{BASH_ENV_HERE}}", d.path(r.escapedBashEnv()),
		}
	}
	read := `\. ` + r.file(EnvSh).POSIX() + " || :"
	forPOSIX := strings.NewReplacer(append(common(posix()),
		"{{CLUE_VARIABLES}}", check.clues.variablesWord("${", "-}"),
		"{{CLUE_VALUES}}", check.clues.valuesCase("${", "-}"),
		"{{NO_CLUE_FILES}}", check.clues.noFiles("[", "]"),
		// Bash parses these sooner, and "[[" leaves $_ alone.
		"{{BARE_CLUE_VARIABLES}}", check.clues.variablesWord("$", ""),
		"{{BARE_CLUE_VALUES}}", check.clues.valuesCase("$", ""),
		"{{BASH_NO_CLUE_FILES}}", check.clues.noFiles("[[", "]]"),
		"{{WRAPPERS}}", r.wrapperCases(),
		"{{SAVE_TRAP}}", r.restoringCases(`_agentid_trap=$(trap -p DEBUG)`),
		"{{ENV_SH}}", r.file(EnvSh).POSIX(),
		"{{STAMP_SH}}", r.file(stampSh).POSIX(),
		"{{CHECK_SH}}", r.file(checkSh).POSIX(),
		"{{LATER_SH}}", r.file(laterSh).POSIX(),
		"{{QUOTED_READ}}", shells.QuotePOSIX(read),
		"{{QUOTED_LINE}}", shells.QuotePOSIX(shells.QuotePOSIX("\n"+read)),
		"{{END_MARKER}}", shells.QuotePOSIX(endMarker()),
	)...)

	scripts := map[string]string{
		EnvFish: strings.NewReplacer(common(fish())...).Replace(template(EnvFish)),
		EnvPS1:  strings.NewReplacer(common(powerShell())...).Replace(template(EnvPS1)),
	}
	for _, name := range POSIXScripts() {
		scripts[name] = forPOSIX.Replace(template(name))
	}
	return scripts
}

// POSIXScripts names the scripts that sh, bash and zsh need.
func POSIXScripts() []string { return []string{EnvSh, BashEnvSh, stampSh, checkSh, ownSh, laterSh} }

func template(name string) string {
	text, _ := templates.ReadFile(path.Join("scripts", name)) // each name is embedded
	return string(text)
}

func (r *Route) file(name string) portable.Path { return r.Dir + portable.Path("/"+name) }

// BashEnv returns a value for BASH_ENV. Bash expands it before use, so it is the
// same on any of the user's machines.
func (r *Route) BashEnv() string {
	value := string(r.escapedBashEnv())
	if rest, inHome := strings.CutPrefix(value, "~"); inHome {
		return "${HOME-}" + rest
	}
	return value
}

func (r *Route) escapedBashEnv() portable.Path {
	return portable.Path(shells.EscapeDoubleQuoted(string(r.file(BashEnvSh))))
}

// Loaded reports whether a value of BASH_ENV leads to this route, in any of the
// forms that a shell exports.
func (r *Route) Loaded(bashEnv string) bool {
	return strings.HasSuffix(bashEnv, strings.TrimPrefix(string(r.escapedBashEnv()), "~"))
}
