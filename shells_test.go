package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/agentid/agentid/hooks"
	"github.com/agentid/agentid/internal/testkit"
)

const (
	nobody  = "- - - -"
	inCodex = "codex openai codex it's é"
)

var asCodex = []string{"CODEX_THREAD_ID=1", "OPENAI_MODEL=it's é"}

func TestEnvInRealShells(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ shell, flags, line, format string }{
		{"bash", "-euc", `eval "$(agentid env FORMAT)"`, "export"},
		{"dash", "-euc", `eval "$(agentid env FORMAT)"`, "export"},
		{"zsh", "-euc", `eval "$(agentid env FORMAT)"`, "export"},
		{"ksh", "-euc", `eval "$(agentid env FORMAT)"`, "export"},
		{"fish", "-c", "agentid env FORMAT | source", "fish"},
		{"pwsh", "-Command", "$ErrorActionPreference = 'Stop'; agentid env FORMAT | Invoke-Expression", "powershell"},
		{"elvish", "-c", "eval (agentid env FORMAT | slurp)", "elvish"},
		{"tcsh", "-c", "eval \"`agentid env FORMAT`\"", "tcsh"},
		{"nu", "-c", "agentid env FORMAT | from json | load-env", "json"},
	} {
		t.Run(c.shell, func(t *testing.T) {
			u := newUser(t)
			for _, format := range []string{"", "--format " + c.format} {
				argv := []string{testkit.Program(t, c.shell), c.flags, strings.Replace(c.line, "FORMAT", format, 1) + "; " + bin + "/show"}
				u.expect(nobody, argv...)
				u.expect(inCodex, slices.Concat(asCodex, argv)...)
				// A nested harness must unset the outer one's model.
				u.expect("gemini-cli google gemini-cli -", slices.Concat(asCodex, []string{"agentid", "exec", "gemini", "run"}, argv)...)
			}
		})
	}
}

// atTerminal runs a command on a terminal, types some input, and returns the screen.
func (u *user) atTerminal(input string, argv ...string) string {
	cmd := u.command(argv...)
	terminal, err := pty.Start(cmd)
	testkit.Check(u, err)
	defer terminal.Close()
	_, _ = io.WriteString(terminal, input)
	screen, _ := io.ReadAll(terminal) // ends in an error once the command has gone
	_ = cmd.Wait()
	late, _ := io.ReadAll(terminal) // in case that error overtook the last of the output
	return strings.ReplaceAll(string(screen)+string(late), "\r", "")
}

// countRuns installs the shell route with an agentid that counts its runs.
func (u *user) countRuns(shell string) (runs func() int) {
	counter, log := filepath.Join(u.home, "it's $a bin", "agentid"), filepath.Join(u.home, "runs")
	testkit.Write(u, counter, "#!/bin/sh\necho >> "+log+"\nexec "+bin+"/agentid \"$@\"\n")
	testkit.Check(u, os.Chmod(counter, 0o777))
	m := hooks.Machine{Lookup: testkit.Home(u.home, "SHELL", shell), Program: counter}
	_, err := m.Install(hooks.Options{}, hooks.Shell)
	testkit.Check(u, err)
	return func() int {
		data, _ := os.ReadFile(log)
		os.Remove(log)
		return len(data)
	}
}

func TestShellRoute(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]string{"bash": "-lc", "zsh": "-c", "fish": "-c", "pwsh": "-Command"} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			shell := testkit.Program(t, name)
			runs, show := u.countRuns(shell), bin+"/show"
			check := func(want string, count int, argv ...string) {
				t.Helper()
				if u.expect(want, argv...); runs() != count {
					t.Errorf("%q did not run agentid %d times", argv, count)
				}
			}
			bash := testkit.Program(t, "bash") + " -euc " + show
			// These stamp after each of two start-up files.
			own := max(1, map[string]int{"bash": 2, "fish": 2}[name])
			check(nobody, 0, shell, flags, bash)
			check(inCodex, own, append(asCodex, shell, flags, show)...)
			check(inCodex, own, append(asCodex, shell, flags, bash)...)
			// A harness that a person starts from this shell runs a plain bash.
			check("gemini-cli google gemini-cli -", 1, shell, flags, bin+"/gemini run "+bash)
			check("gemini-cli google gemini-cli -", own+1, append(asCodex, shell, flags, bin+"/gemini run "+bash)...)

			u.write("own $rc", "export OWN=chained\n")
			check("chained codex", own, append(asCodex, `BASH_ENV=$HOME/own \$rc`, shell, flags, "/usr/bin/env -u OWN "+testkit.Program(t, "bash")+" -c '"+show+" OWN AGENT'")...)

			if screen := u.atTerminal("", "CLAUDECODE=1", "TERM_PROGRAM=vscode", shell, flags, show); !strings.Contains(screen, nobody) || runs() != 0 {
				t.Errorf("in an editor's terminal: %q", screen)
			}
			testkit.Check(t, os.RemoveAll(filepath.Join(u.home, "it's $a bin")))
			check(nobody, 0, append(asCodex, shell, flags, bash)...)
		})
	}
}

func TestLayersOutlastStartUpFiles(t *testing.T) {
	t.Parallel()
	const posix = "export AWS_PROFILE=prod PAGER=less\n"
	for _, c := range []struct{ shell, flags, file, text, want string }{
		{"bash", "-lc", ".profile", ". ~/.bashrc\n" + posix, "- cat"},
		{"bash", "-lic", ".profile", ". ~/.bashrc\n" + posix, "- cat"},
		{"zsh", "-lc", ".zprofile", posix, "- cat"},
		{"zsh", "-ic", ".zshrc", posix, "- cat"},
		{"zsh", "-euc", ".zshenv", posix, "- cat"},
		{"bash", "-lc", ".bash_profile", posix, "- cat"},
		{"fish", "-c", ".config/fish/config.fish", "set -gx AWS_PROFILE prod; set -gx PAGER less\n", "- cat"},
		{"fish", "-c", ".config/fish/conf.d/a.fish", "set -Ux AWS_PROFILE prod; set -Ux PAGER less\n", " cat"},
		{"pwsh", "-Command", ".config/powershell/Microsoft.PowerShell_profile.ps1", "$env:AWS_PROFILE = 'prod'; $env:PAGER = 'less'\n", "- cat"},
	} {
		t.Run(c.shell+c.flags, func(t *testing.T) {
			u := newUser(t)
			shell := testkit.Program(t, c.shell)
			u.write(c.file, c.text)
			u.write(".agents/env.toml", "unset = ['AWS_PROFILE']\n[override]\nPAGER = 'cat'\n")
			u.countRuns(shell)
			if c.shell == "zsh" || c.file == ".bash_profile" { // where even a line after agentid's block loses
				u.write(c.file, testkit.Read(t, filepath.Join(u.home, c.file))+c.text)
			}
			argv := []string{shell, c.flags, bin + "/show AWS_PROFILE PAGER"}
			for want, argv := range map[string][]string{c.want: slices.Concat(asCodex, argv), "prod less": argv} {
				if got := u.atTerminal("", argv...); !strings.Contains(got, want+"\n") || strings.Contains(got, "prod cat") {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		})
	}
}

// A harness that kills the shell by its id must still reach the command.
func TestZshStillBecomesItsCommand(t *testing.T) {
	u := newUser(t)
	zsh := testkit.Program(t, "zsh")
	u.countRuns(zsh)
	for _, flags := range []string{"-c", "-lc"} {
		if pids := strings.Fields(u.run(append(asCodex, zsh, flags, `sh -c "echo $$ \$\$"`)...)); len(pids) != 2 || pids[0] != pids[1] {
			t.Errorf("%s: %v", flags, pids)
		}
	}
}

func TestShellRouteIsQuietUnderTrace(t *testing.T) {
	u := newUser(t)
	u.run("agentid", "hooks", "install", "shell")
	u.write(".agents/env.toml", "[env]\nTOKEN = 'secret'\n")
	u.expect("+ show AGENT\ncodex", append(asCodex, "BASH_ENV="+u.home+"/.local/share/agentid/bash-env.sh", "bash", "-euxc", "show AGENT")...)
	for name, argv := range map[string][]string{"zsh": {"-xc", "show AGENT"}, "fish": {"-c", "show AGENT"}} {
		u.countRuns(testkit.Program(t, name))
		trace := u.run(slices.Concat(asCodex, []string{"fish_trace=1", testkit.Program(t, name)}, argv)...)
		if strings.Contains(trace, "secret") || !strings.Contains(trace, "show AGENT\ncodex\n") {
			t.Errorf("%s: %s", name, trace)
		}
	}
}

func TestStaleStampIsClearedForAPerson(t *testing.T) {
	u := newUser(t)
	u.run("agentid", "hooks", "install", "shell")
	u.write(".agents/env.toml", "[env]\nGIT_AUTHOR_NAME = 'bot'\n")
	// This is what a tmux server keeps, once the Claude Code that started it has gone.
	left := u.run("claude", "run", "bash", "-c", ". ~/.bashrc; env")
	if !strings.Contains(left, "GIT_AUTHOR_NAME=bot") {
		t.Fatalf("not stamped: %s", left)
	}
	argv := append(strings.Split(strings.TrimSpace(left), "\n"), "bash", "-i")
	if screen := u.atTerminal("show AGENT GIT_AUTHOR_NAME AGENTID_STAMP; exit\n", argv...); !strings.Contains(screen, "- - -\n") {
		t.Errorf("got %q", screen)
	}
}

func TestCompletionInRealShells(t *testing.T) {
	t.Parallel()
	cases := map[string]string{
		"hoo": "hooks", "hooks unin": "uninstall", "env --scr": "--scrub", "env --harness gem": "gemini-cli",
		"launch claude-": "claude-code", "hooks install codex she": "shell", "env --format=pow": "powershell", "skills link --scope u": "user",
	}
	// At a terminal, agentid is redefined to print the line that Tab made.
	typed := func(setUp string, argv ...string) func(*user, string) string {
		return func(u *user, line string) string {
			u.write("rc", setUp+`; agentid() { if [ "$1" = __complete ]; then command agentid "$@"; else echo "GOT $*"; exit; fi; }`)
			screen := u.atTerminal(". ./rc\nagentid "+line+"\t\n", argv...)
			_, got, ran := strings.Cut(screen, "GOT ")
			if !ran {
				return screen
			}
			got, _, _ = strings.Cut(got, "\n")
			return got
		}
	}
	for name, complete := range map[string]func(u *user, line string) string{
		"bash": typed(`eval "$(agentid completion bash)"`, "bash", "--norc", "-i"),
		"zsh":  typed(`autoload compinit; compinit -u; eval "$(agentid completion zsh)"`, "TERM=xterm", "zsh", "-f", "-i"),
		"fish": func(u *user, line string) string {
			return u.run("fish", "-c", "agentid completion fish | source; complete -C 'agentid "+line+"'")
		},
		"pwsh": func(u *user, line string) string {
			return u.run("pwsh", "-Command", "agentid completion powershell | Out-String | Invoke-Expression; $l = 'agentid "+line+"';"+
				"(TabExpansion2 $l $l.Length).CompletionMatches.CompletionText")
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.env[1] += ":" + filepath.Dir(testkit.Program(t, name)) + ":/usr/bin:/bin"
			for line, want := range cases {
				if got := strings.TrimSpace(complete(u, line)); !strings.HasSuffix(got, want) || strings.Contains(got, "\n") {
					t.Errorf("%q: got %q, want %q", line, got, want)
				}
			}
		})
	}
}
