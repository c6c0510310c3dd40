package hooks

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/shells"
)

// The shell route is a script for each family of shells, and a line in each
// start-up file that reads it. Every script also exports BASH_ENV, the only way
// into the non-interactive bash that most harnesses run.
//
// Any start-up file may export what a layer hides, so a shell stamps again after
// the last of them.
var (
	//go:embed scripts/env.sh
	envSh string
	//go:embed scripts/bash-env.sh
	bashEnvSh string
	//go:embed scripts/env.fish
	envFish string
	//go:embed scripts/env.ps1
	envPS1 string
)

func shellEdits(t *target) []fileEdit {
	return sharedEdits(t, scriptEdits, bashEdits, zshEdits, fishEdits, powerShellEdits)
}

func sharedEdits(t *target, lists ...func(*target) []fileEdit) (edits []fileEdit) {
	for _, list := range lists {
		edits = append(edits, list(t)...)
	}
	for i := range edits {
		edits[i].shared = true
	}
	return edits
}

// script returns the path of a script. They are code, so not in the state folder.
func script(t *target, name string) string {
	return t.path("$XDG_DATA_HOME/agentid/"+name, "~/.local/share/agentid/"+name)
}

// bashEnv returns the value for BASH_ENV, which bash expands before use.
func bashEnv(t *target) string {
	return shells.EscapeDoubleQuoted(t.withSlashes(script(t, "bash-env.sh")))
}

func shellLoaded(t *target) bool { return t.Lookup.Get("BASH_ENV") == bashEnv(t) }

// outOfReach reports whether a harness relies on the shell route, but on this
// Windows machine reads none of its files.
func outOfReach(t *target) bool {
	if !t.windows() || t.name == Shell {
		return false
	}
	edits, _ := t.plan()
	edits = slices.DeleteFunc(edits, func(p fileEdit) bool { return !p.shared })
	isStartUpFile := func(p fileEdit) bool {
		_, ok := p.editor.(block)
		return ok
	}
	return len(edits) > 0 && (t.noProfileOnWindows || !slices.ContainsFunc(edits, isStartUpFile))
}

// render fills in a script. variable is how its shell expands a name.
func render(t *target, text, variable string, quote func(string) string) generated {
	g := newGate(t.Registry.Adapters()...)
	source := edit.Block(sourceBlock(t))
	expand := func(names ...string) string {
		var b strings.Builder
		for _, name := range names {
			fmt.Fprintf(&b, variable, name)
		}
		return b.String()
	}
	return generated(fill(text,
		"ALWAYS", expand(append(g.always, envvar.AIAgent)...),
		"WITHOUT_TERMINAL", expand(g.withoutTerminal...),
		"CHANGING", expand(g.changing...),
		"PROGRAM", quote(t.programWithSlashes()),
		"BASH_ENV", quote(bashEnv(t)),
		"ENV_SH", quote(t.withSlashes(script(t, "env.sh"))),
		"END_MARKER", quote(source.Marker("end")),
		"CLAUDE_EVAL", quote(claudeEval),
	))
}

func scriptEdits(t *target) []fileEdit {
	return []fileEdit{
		{file: script(t, "env.sh"), editor: render(t, envSh, "${%s-}", shells.QuotePOSIX)},
		{file: script(t, "bash-env.sh"), editor: render(t, bashEnvSh, "${%s-}", shells.QuotePOSIX)},
	}
}

// uses reports whether the user has a shell, by its program or one of its files.
func uses(t *target, shell string, files ...string) bool {
	return t.everyShell || t.onPath(shell) || filepath.Base(t.Lookup.Get("SHELL")) == shell || slices.ContainsFunc(files, textfile.Exists)
}

func sourceBlock(t *target) block {
	path := shells.QuotePOSIX(t.withSlashes(script(t, "env.sh")))
	return block{Name: "shell", Body: "if [ -r " + path + " ]; then . " + path + "; fi\n", Exact: true}
}

func bashEdits(t *target) (edits []fileEdit) {
	rc := t.path("~/.bashrc")
	if t.windows() && !uses(t, "bash", rc) {
		return nil
	}
	// A bash whose input is a socket reads .bashrc instead of BASH_ENV, and most
	// .bashrc files return at once unless the shell is interactive.
	last := sourceBlock(t)
	first := block{Name: "shell-first", Exact: true, Top: true,
		Body: "case $- in *i*) ;; *) shopt -q login_shell 2>/dev/null || " + strings.TrimSpace(last.Body) + " ;; esac\n"}
	edits = []fileEdit{{file: rc, editor: last}, {file: rc, editor: first}}

	// A login shell reads the first of these. Making one would hide the others.
	for i, name := range []string{"~/.bash_profile", "~/.bash_login", "~/.profile"} {
		if path := t.path(name); t.everyShell || textfile.Exists(path) || i == 2 {
			edits = append(edits, fileEdit{file: path, editor: last})
			if !t.everyShell {
				break
			}
		}
	}
	return edits
}

func zshEdits(t *target) (edits []fileEdit) {
	// ZDOTDIR is often set in ~/.zshenv, which the first zsh still reads.
	for _, file := range slices.Compact([]string{t.path("~/.zshenv"), t.path("$ZDOTDIR/.zshenv", "~/.zshenv")}) {
		if dir := filepath.Dir(file); uses(t, "zsh", file, filepath.Join(dir, ".zshrc")) {
			edits = append(edits, fileEdit{file: file, editor: sourceBlock(t)})
			edits = append(edits, ifWritable(filepath.Join(dir, ".zlogin"), sourceBlock(t))...)
		}
	}
	return edits
}

// ifWritable returns a block that only stamps again. The route can do without it
// where the file is read-only, as those that home-manager makes are.
func ifWritable(file string, b block) []fileEdit {
	if info, err := os.Stat(file); err == nil && edit.ReadOnly(info) {
		return nil
	}
	return []fileEdit{{file: file, editor: b}}
}

func fishEdits(t *target) []fileEdit {
	dir := t.path("$XDG_CONFIG_HOME/fish", "~/.config/fish")
	if !uses(t, "fish", dir) {
		return nil
	}
	// Last of conf.d, in case another file there sets BASH_ENV.
	path := filepath.Join(dir, "conf.d", "zz-agentid.fish")
	again := block{Name: "shell", Body: "if set -q _agentid_stamped; source " + shells.QuoteFish(t.withSlashes(path)) + "; end\n", Exact: true}
	return append([]fileEdit{{file: path, editor: render(t, envFish, "$%s", shells.QuoteFish)}}, ifWritable(filepath.Join(dir, "config.fish"), again)...)
}

func powerShellEdits(t *target) (edits []fileEdit) {
	dir := t.path("$XDG_CONFIG_HOME/powershell", "~/.config/powershell")
	const lastProfile = "Microsoft.PowerShell_profile.ps1"
	var profiles []string
	if t.windows() {
		documents := documentsFolder(t.path("~"))
		dir = filepath.Join(documents, "PowerShell")
		// Windows PowerShell refuses to run scripts by default, so a new profile
		// would be an error at every start. An old one shows that it may. Its last
		// profile is often in UTF-16, so the block goes in its first.
		old := filepath.Join(documents, "WindowsPowerShell")
		first := filepath.Join(old, "profile.ps1")
		if (t.everyShell || textfile.Exists(first) || textfile.Exists(filepath.Join(old, lastProfile))) && !unreadable(first) {
			profiles = append(profiles, first)
		}
	}
	if uses(t, "pwsh", dir) {
		profiles = append(profiles, filepath.Join(dir, lastProfile))
	}
	if len(profiles) == 0 {
		return nil
	}
	path := script(t, "env.ps1")
	quoted := shells.QuotePowerShell(path)
	edits = []fileEdit{{file: path, editor: render(t, envPS1, "${env:%s}", shells.QuotePowerShell)}}
	for _, profile := range profiles {
		body := "if (Test-Path -LiteralPath " + quoted + ") { & " + quoted + " }\n"
		edits = append(edits, fileEdit{file: profile, editor: block{Name: "shell", Body: body}})
	}
	return edits
}
