package hooks

import (
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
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

func shellParts(s *site) []part {
	return sharedParts(s, scriptParts, bashParts, zshParts, fishParts, powerShellParts)
}

func sharedParts(s *site, lists ...func(*site) []part) (parts []part) {
	for _, list := range lists {
		parts = append(parts, list(s)...)
	}
	for i := range parts {
		parts[i].shared = true
	}
	return parts
}

// script returns the path of a script. They are code, so not in the state folder.
func script(s *site, name string) string {
	return s.path("$XDG_DATA_HOME/agentid/"+name, "~/.local/share/agentid/"+name)
}

// bashEnv returns the value for BASH_ENV, which bash expands before use.
func bashEnv(s *site) string {
	return shells.EscapeDoubleQuoted(s.withSlashes(script(s, "bash-env.sh")))
}

func shellLoaded(s *site) bool { return s.Lookup.Get("BASH_ENV") == bashEnv(s) }

// outOfReach reports whether a harness relies on the shell route, but on this
// Windows machine reads none of its files.
func outOfReach(s *site) bool {
	if !s.windows() || s.name == Shell {
		return false
	}
	parts, _ := s.plan()
	parts = slices.DeleteFunc(parts, func(p part) bool { return !p.shared })
	isStartUpFile := func(p part) bool {
		_, ok := p.editor.(block)
		return ok
	}
	return len(parts) > 0 && (s.noProfileOnWindows || !slices.ContainsFunc(parts, isStartUpFile))
}

// render fills in a script. variable is how its shell expands a name.
func render(s *site, text, variable string, quote func(string) string) generated {
	g := newGate(s.registry().Adapters()...)
	source := edit.Block(sourceBlock(s))
	expand := func(names ...string) string {
		var b strings.Builder
		for _, name := range names {
			fmt.Fprintf(&b, variable, name)
		}
		return b.String()
	}
	return generated(fill(text,
		"ALWAYS", expand(append(g.always, registry.AIAgentVar)...),
		"DOUBTFUL", expand(g.doubtful...),
		"CHANGING", expand(g.changing...),
		"PROGRAM", quote(s.programWithSlashes()),
		"BASH_ENV", quote(bashEnv(s)),
		"ENV_SH", quote(s.withSlashes(script(s, "env.sh"))),
		"END_MARKER", quote(source.Marker("end")),
		"CLAUDE_EVAL", quote(claudeEval),
	))
}

func scriptParts(s *site) []part {
	return []part{
		{file: script(s, "env.sh"), editor: render(s, envSh, "${%s-}", shells.QuotePOSIX)},
		{file: script(s, "bash-env.sh"), editor: render(s, bashEnvSh, "${%s-}", shells.QuotePOSIX)},
	}
}

// uses reports whether the user has a shell, by its program or one of its files.
func uses(s *site, shell string, files ...string) bool {
	return s.everyShell || s.onPath(shell) || filepath.Base(s.Lookup.Get("SHELL")) == shell || slices.ContainsFunc(files, textfile.Exists)
}

func sourceBlock(s *site) block {
	path := shells.QuotePOSIX(s.withSlashes(script(s, "env.sh")))
	return block{Name: "shell", Body: "if [ -r " + path + " ]; then . " + path + "; fi\n", Exact: true}
}

func bashParts(s *site) (parts []part) {
	rc := s.path("~/.bashrc")
	if s.windows() && !uses(s, "bash", rc) {
		return nil
	}
	// A bash whose input is a socket reads .bashrc instead of BASH_ENV, and most
	// .bashrc files return at once unless the shell is interactive.
	last := sourceBlock(s)
	first := block{Name: "shell-first", Exact: true, Top: true,
		Body: "case $- in *i*) ;; *) shopt -q login_shell 2>/dev/null || " + strings.TrimSpace(last.Body) + " ;; esac\n"}
	parts = []part{{file: rc, editor: last}, {file: rc, editor: first}}

	// A login shell reads the first of these. Making one would hide the others.
	for i, name := range []string{"~/.bash_profile", "~/.bash_login", "~/.profile"} {
		if path := s.path(name); s.everyShell || textfile.Exists(path) || i == 2 {
			if parts = append(parts, part{file: path, editor: last}); !s.everyShell {
				break
			}
		}
	}
	return parts
}

func zshParts(s *site) (parts []part) {
	// ZDOTDIR is often set in ~/.zshenv, which the first zsh still reads.
	for _, file := range slices.Compact([]string{s.path("~/.zshenv"), s.path("$ZDOTDIR/.zshenv", "~/.zshenv")}) {
		if dir := filepath.Dir(file); uses(s, "zsh", file, filepath.Join(dir, ".zshrc")) {
			parts = append(parts, part{file: file, editor: sourceBlock(s)})
			parts = append(parts, ifWritable(filepath.Join(dir, ".zlogin"), sourceBlock(s))...)
		}
	}
	return parts
}

// ifWritable returns a block that only stamps again. The route can do without it
// where the file is read-only, as those that home-manager makes are.
func ifWritable(file string, b block) []part {
	if info, err := os.Stat(file); err == nil && edit.ReadOnly(info) {
		return nil
	}
	return []part{{file: file, editor: b}}
}

func fishParts(s *site) []part {
	dir := s.path("$XDG_CONFIG_HOME/fish", "~/.config/fish")
	if !uses(s, "fish", dir) {
		return nil
	}
	// Last of conf.d, in case another file there sets BASH_ENV.
	path := filepath.Join(dir, "conf.d", "zz-agentid.fish")
	again := block{Name: "shell", Body: "if set -q _agentid_stamped; source " + shells.QuoteFish(s.withSlashes(path)) + "; end\n", Exact: true}
	return append([]part{{file: path, editor: render(s, envFish, "$%s", shells.QuoteFish)}}, ifWritable(filepath.Join(dir, "config.fish"), again)...)
}

func powerShellParts(s *site) (parts []part) {
	dir := s.path("$XDG_CONFIG_HOME/powershell", "~/.config/powershell")
	const lastProfile = "Microsoft.PowerShell_profile.ps1"
	var profiles []string
	if s.windows() {
		documents := cmp.Or(s.Documents, s.path("~/Documents"))
		dir = filepath.Join(documents, "PowerShell")
		// Windows PowerShell refuses to run scripts by default, so a new profile
		// would be an error at every start. An old one shows that it may. Its last
		// profile is often in UTF-16, so the block goes in its first.
		old := filepath.Join(documents, "WindowsPowerShell")
		first := filepath.Join(old, "profile.ps1")
		if (s.everyShell || textfile.Exists(first) || textfile.Exists(filepath.Join(old, lastProfile))) && !s.unreadable(part{file: first}) {
			profiles = append(profiles, first)
		}
	}
	if uses(s, "pwsh", dir) {
		profiles = append(profiles, filepath.Join(dir, lastProfile))
	}
	if len(profiles) == 0 {
		return nil
	}
	path := script(s, "env.ps1")
	quoted := shells.QuotePowerShell(path)
	parts = []part{{file: path, editor: render(s, envPS1, "${env:%s}", shells.QuotePowerShell)}}
	for _, profile := range profiles {
		body := "if (Test-Path -LiteralPath " + quoted + ") { & " + quoted + " }\n"
		parts = append(parts, part{file: profile, editor: block{Name: "shell", Body: body}})
	}
	return parts
}
