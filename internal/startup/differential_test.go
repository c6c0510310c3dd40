//go:build unix

package startup

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A family is what a differential trial of one shell picks from.
type family struct {
	trials int
	files  []string
	lines  []string   // for those files
	starts [][]string // ways to start it; CODE is the probe's text, and probe its file
	probe  string     // prints all that the shell can tell of itself
}

var anyShLines = []string{
	"set -u", "set -a", "set -f", "set -C", "set -e", "IFS=:", "IFS=", "umask 077", "cd /", "set -- one two", ": last word",
	"mine=1", "export MINE='a b'", "mine() { echo mine; }", "trap 'echo bye' EXIT", "trap '' INT", "[ -e /nowhere ] && echo no",
	"alias .='echo dot'", "alias ll='ls -l'", "exec 7>/dev/null", "exec <&-", "PATH=/nowhere", "readonly FIXED=1",
	"_agentid() { echo completion; }",
}

var families = map[string]family{
	"bash": {
		trials: 120,
		files:  []string{".profile", ".bashrc", "own.sh"},
		lines: append([]string{
			"trap 'N=1' DEBUG", "trap 'echo failed' ERR", "set -E", "set -T", "set -o pipefail", "shopt -s nocasematch", "shopt -s extglob",
			"shopt -s failglob", "shopt -s nullglob", "shopt -s expand_aliases", "[[ ab =~ (a)b ]]", "declare -a list=(1 2)", "# nothing",
			"shopt -s expand_aliases; alias command='echo command' exec='echo exec'",
		}, anyShLines...),
		starts: [][]string{
			{"probe", "x", "y"}, {"-c", "CODE"}, {"-c", "CODE", "name", "x"}, {"-lc", "CODE"}, {"-ic", "CODE"}, {"-lic", "CODE"}, {"-l", "probe"},
			{"-eu", "probe"}, {"-a", "probe"}, {"--posix", "-lc", "CODE"}, {"-O", "extglob", "-c", "CODE"},
		},
		probe: `echo "$?|$_|$-|$#|$*"; set +o; shopt; trap; declare -f; declare -p; alias; umask; pwd`,
	},
	"dash": {
		trials: 30, files: []string{".profile"}, lines: anyShLines,
		starts: [][]string{{"-lc", "CODE", "name", "x"}, {"-l", "probe"}, {"-leuc", "CODE"}},
		probe:  `echo "$?|$-|$#|$*"; set +o; trap; set; export -p; alias; umask; pwd; for f in '' _start _on _has _names _look _evaluate _stamp _main; do command -v "_agentid$f" || :; done`,
	},
	"ksh": {
		trials: 20, files: []string{".profile"}, lines: anyShLines,
		starts: [][]string{{"-lc", "CODE", "name", "x"}},
		probe:  `echo "$?|$-|$#|$*"; set +o; trap; typeset +f; set; alias; umask; pwd`,
	},
	"zsh": {
		trials: 100,
		files:  []string{".zshenv", ".zprofile", ".zshrc", ".zlogin"},
		lines: append([]string{
			"trap 'N=1' DEBUG", "trap $'N=\\'1\\'\\nM=2' DEBUG", "TRAPDEBUG() { : ; }", "trap 'echo failed' ZERR", "setopt ksh_arrays",
			"setopt sh_word_split", "setopt warn_create_global", "setopt rc_quotes", "setopt extended_glob", "setopt local_options local_traps",
			"setopt err_return", "setopt no_function_argzero", "emulate sh", "alias -g G='| grep' T='| tail' DEBUG='-v'", "precmd() { : ; }",
		}, anyShLines...),
		starts: [][]string{{"probe", "x"}, {"-c", "CODE", "name", "x"}, {"-lc", "CODE"}, {"-ic", "CODE"}, {"-lic", "CODE"}, {"-eu", "probe"}},
		probe:  `echo "$?|$_|$-|$#|$*"; setopt; trap; functions; typeset +; export -p; alias; umask; pwd`,
	},
	"fish": {
		trials: 16,
		files:  []string{fishConfig, ".config/fish/conf.d/mine.fish"},
		lines: []string{
			"set -g mine 1", "set -gx MINE a b", "set -g markers mine", "set -g terminal 1", "set stream 9", "function mine; end", "false", "true",
			"function bye --on-event fish_exit; echo bye; end", "set -gx PATH /nowhere", "umask 077", "cd /",
		},
		starts: [][]string{{"probe", "x"}, {"-c", "CODE"}, {"-lc", "CODE"}},
		probe:  `echo "$status|$argv"; set -g; set -U --names; set -l; functions --all --names | string match '*agentid*'; functions --handlers`,
	},
	"pwsh": {
		trials: 3,
		files:  []string{psProfile},
		lines: []string{
			"Set-StrictMode -Version Latest", "$ErrorActionPreference = 'Stop'", "$status = 'mine'; $driven = 2", "/bin/sh -c 'exit 3'",
			"$PSNativeCommandUseErrorActionPreference = $true", "$WhatIfPreference = $true", "function Test-On { 'mine' }", "'ab' -match 'a' > $null",
		},
		starts: [][]string{{"-Command", "CODE"}},
		probe: `"$?|$PSScriptRoot|$PSCommandPath"; $Error.Count; Get-Variable -Exclude PSScriptRoot, PSCommandPath |` +
			`ForEach-Object { $_.Name + '=' + $(if ($_.Value -is [ValueType] -or $_.Value -is [string]) { $_.Value }) };` +
			`(Get-ChildItem function:).Name; Get-ChildItem env: | ForEach-Object { $_.Name + '=' + $_.Value }`,
	},
}

// changing matches the line of a variable that agentid exports, or that differs
// between any two runs. Under "set -a", dash lists even a name that was unset.
var changing = regexp.MustCompile(`^export \w+$|^(declare -\S+ |export (-\S+ )*|typeset (-\S+ )*|[a-z0-9 ]+ )?(BASH_ENV|AGENTID_(BASH_ENV|SHELL|STAMP)|AGENT|AGENTS_\w+|GIT_AUTHOR_NAME|` +
	`S?RANDOM|SECONDS|EPOCH\w+|BASHPID|PID|LINENO|BASH_LINENO|BASH_ARG[CV]|PIPESTATUS|pipestatus|_|fish_pid|status_generation)\b`)

func TestShellCannotTell(t *testing.T) {
	eachShell(t, "bash dash ksh zsh fish pwsh", func(h *home, shell string) {
		f := families[shell]
		h.write("probe", f.probe+"\n")
		for trial := range f.trials {
			random := rand.New(rand.NewPCG(1, uint64(trial)))
			pick := func(most int) (text string) {
				for range random.IntN(most + 1) {
					text += f.lines[random.IntN(len(f.lines))] + "\n"
				}
				return text
			}
			before, after := map[string]string{}, map[string]string{}
			for _, file := range f.files {
				before[file], after[file] = pick(3), pick(random.IntN(2)*2)
			}
			argv := append([]string{shell}, f.starts[random.IntN(len(f.starts))]...)
			if i := slices.Index(argv, "CODE"); i >= 0 {
				argv[i] = f.probe
			} else {
				argv[slices.Index(argv, "probe")] = h.path("probe")
			}
			// A person, a person in an editor's terminal, or an agent.
			env := [][]string{{agent}, {}, {agent}, {"CLAUDECODE=0"}}[trial%4]
			own := before["own.sh"] != "" && random.IntN(2) == 0

			run := func(routed bool) []string {
				for _, file := range []string{".bashrc", ".profile", ".zshenv", ".zlogin", fishScript, fishConfig, psProfile} {
					os.Remove(h.path(file))
				}
				for _, file := range f.files {
					h.write(file, before[file])
				}
				env := slices.Clone(env)
				switch {
				case routed && own:
					env = append(env, h.install(), "AGENTID_BASH_ENV=~/own.sh")
				case routed:
					env = append(env, h.install())
				case own:
					env = append(env, "BASH_ENV=~/own.sh")
				}
				for _, file := range f.files {
					h.add(file, after[file])
				}
				return slices.DeleteFunc(strings.Split(output(h.command(append(env, argv...)...)), "\n"), changing.MatchString)
			}
			if want, got := run(false), run(true); !slices.Equal(got, want) {
				h.Errorf("trial %d, %q %.12q, own BASH_ENV: %v\nfiles %q\nthen  %q\n only with the route: %q\n only without it: %q",
					trial, env, argv, own, before, after, missing(got, want), missing(want, got))
			}
		}
		if h.runs() == 0 {
			h.Error("no trial ran agentid")
		}
	})
}

// missing returns the first few lines of a that b lacks.
func missing(a, b []string) []string {
	lines := slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) })
	return lines[:min(len(lines), 6)]
}
