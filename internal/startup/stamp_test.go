//go:build unix

package startup

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
)

const exportToken = "export TOKEN=live GIT_AUTHOR_NAME=me\n"

func TestPersonsShellStartsNoProcess(t *testing.T) {
	eachShell(t, "bash dash zsh fish pwsh", func(h *home, shell string) {
		h.expect("- -", h.install(), shell, commandFlag(shell), "bash -c bin/report")
		h.expectRuns(0)
	})
}

// The kernel counts the page faults of a process's children, subshells included.
func TestPersonsBashDoesNotEvenFork(t *testing.T) {
	h := newHome(t)
	if _, err := os.Stat("/proc/self/stat"); err != nil {
		t.Skip("this system has no /proc")
	}
	const childFaults = `read -a stat < /proc/$$/stat; echo ${stat[10]}`
	bashEnv := h.install()
	h.write("own.sh", "mine=1\n")
	for _, env := range []string{"TERM_PROGRAM=zed", "AGENTID_BASH_ENV=~/own.sh", "AGENT=Jenkins", "CLAUDECODE=0"} {
		h.expect("0", bashEnv, env, "bash", "-c", ". ~/.bashrc; "+childFaults)
	}
	if output(h.command(bashEnv, agent, "bash", "-c", childFaults)) == "0" {
		t.Error("an agent's bash had no child either")
	}
}

func TestPlainScriptInherits(t *testing.T) {
	eachShell(t, "bash dash zsh fish pwsh", func(h *home, shell string) {
		h.install()
		h.expect("- me", agent, shell, commandFlag(shell), "env GIT_AUTHOR_NAME=me PAGER=more bash -c bin/report")
		// A harness inside it is stamped, whether it has markers or only declares itself.
		for _, inner := range []string{"GEMINI_CLI=1", "CODEX_THREAD_ID=2", "AI_AGENT=neo", "AGENT=goose"} {
			h.expect(layered, agent, shell, commandFlag(shell), "env GIT_AUTHOR_NAME=me "+inner+" bash -c bin/report")
			if shell == "pwsh" {
				break // it is slow to start
			}
		}
	})
}

func TestLayerWinsOverStartUpFiles(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		start, file, text string
		after             bool // the line comes after agentid's block
	}{
		{"bash script", "own.sh", exportToken, false},
		{"bash -l script", ".profile", exportToken, true},
		{"bash -i script", ".bashrc", exportToken, false},
		{"dash -l script", ".profile", exportToken, false},
		{"zsh script", ".zshenv", exportToken, false},
		{"zsh -eu script", ".zshenv", exportToken, true},
		{"zsh script", ".zshenv", "trap 'N=1' DEBUG\n" + exportToken, false},
		{"zsh -l script", ".zprofile", exportToken, false},
		{"zsh -l script", ".zlogin", exportToken, true},
		{"zsh -i script", ".zshrc", exportToken, false},
		{"fish script", fishConfig, "set -gx TOKEN live; set -gx GIT_AUTHOR_NAME me\n", false},
		{"pwsh script.ps1", psProfile, "$env:TOKEN = 'live'; $env:GIT_AUTHOR_NAME = 'me'\n", false},
	} {
		t.Run(c.start+" "+c.file, func(t *testing.T) {
			h := newHome(t)
			testkit.Program(t, strings.Fields(c.start)[0])
			h.write("script", "./bin/report\n")
			h.write("script.ps1", "./bin/report\n")
			if !c.after {
				h.write(c.file, c.text)
			}
			bashEnv := h.install()
			if c.after {
				h.add(c.file, c.text)
			}
			// The agent's command is stamped already when it runs the script.
			argv := []string{bashEnv, "AGENTID_BASH_ENV=~/own.sh", "PATH=" + os.Getenv("PATH"), "bash", "-c", c.start + "; :"}
			h.expect(layered, append([]string{agent}, argv...)...)
			h.expect("live me", argv...)
		})
	}
}

func TestZshWithAnotherFolder(t *testing.T) {
	h := newHome(t)
	h.write(".zshenv", "ZDOTDIR=~/zsh\n")
	h.write("zsh/.zprofile", exportToken)
	h.install()
	h.expect(layered, agent, "zsh", "-lc", "~/bin/report")
}

func TestZshKeepsTheUsersDebugTrap(t *testing.T) {
	h := newHome(t)
	h.write(".zshenv", "trap 'N=1' DEBUG\n")
	h.write(".zshrc", "N=0\n[[ $N = 1 ]] && echo fired\n"+exportToken)
	h.install()
	h.expect("fired\n"+layered+"\ntrap -- 'N=1 ' DEBUG", agent, "zsh", "-ic", "report; trap")

	// What it prints is not taken for agentid's output.
	h.write(".zshenv", "trap 'echo touch made' DEBUG\n")
	h.install()
	if text := output(h.command(agent, "zsh", "-ic", report)); !strings.HasSuffix(text, layered) {
		t.Errorf("got %q", text)
	}
	if _, err := os.Stat(h.path("made")); err == nil {
		t.Error("the trap's output was run")
	}
}

// A harness that kills the shell by its id must still reach the command.
func TestZshStillBecomesItsCommand(t *testing.T) {
	h := newHome(t)
	h.install()
	for _, flags := range []string{"-c", "-lc"} {
		if pids := strings.Fields(output(h.command(agent, "zsh", flags, `sh -c "echo $$ \$\$"`))); len(pids) != 2 || pids[0] != pids[1] {
			t.Errorf("%s: %v", flags, pids)
		}
	}
}

func TestBashWithASocketForInput(t *testing.T) {
	h := newHome(t)
	h.write(".bashrc", "case $- in *i*) ;; *) return ;; esac\n")
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	testkit.Check(t, err)
	socket := os.NewFile(uintptr(pair[0]), "socket")
	defer socket.Close()
	defer syscall.Close(pair[1])
	cmd := h.command(h.install(), agent, "TOKEN=live", "bash", "-c", report)
	cmd.Stdin = socket
	if got := output(cmd); got != layered {
		t.Errorf("got %q", got)
	}
}

func TestScriptIsNotTakenForSourced(t *testing.T) {
	h := newHome(t)
	bashEnv := h.install()
	h.write("own.sh", "mine() { :; }\n")
	h.writeProgram(h.path("script"), "#!"+testkit.Program(t, "bash")+"\n[[ $_ != \"$0\" ]] && echo sourced\n:\n")
	for _, env := range []string{agent, "CLAUDECODE=0", "AGENTID_BASH_ENV=~/own.sh", "PERSON=1"} {
		h.expect("", bashEnv, env, "bash", "-c", "./script; :")
	}
}

func TestAnyStreamShowsAPerson(t *testing.T) {
	eachShell(t, "bash zsh fish", func(h *home, shell string) {
		bashEnv, terminal := h.install(), h.terminal()
		for stream := range 3 {
			for _, env := range [][]string{
				{"CLAUDECODE=1", "TERM_PROGRAM=vscode"},
				// These markers are left over in a tmux, as only agentid can tell.
				{agent, "STALE=1", "AGENTID_STAMP=1", "GIT_AUTHOR_NAME=robot"},
			} {
				cmd := h.command(append(env, bashEnv, shell, "-c", "report > seen")...)
				switch stream {
				case 0:
					cmd.Stdin = terminal
				case 1:
					cmd.Stdout = terminal
				case 2:
					cmd.Stderr = terminal
				}
				if err := cmd.Run(); err != nil || h.read("seen") != "- -\n" {
					h.Errorf("stream %d, %q: %q, %v", stream, env, h.read("seen"), err)
				}
			}
		}
	})
}

func TestPersonInAnAgentsTmux(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			h := newHome(t)
			// This is what a tmux server keeps. The person's own scripts have no terminal.
			left := strings.Split(output(h.command(h.install(), agent, "STALE=1", "bash", "-c", "env")), "\n")
			h.write("script", "report > seen; "+testkit.Program(t, "zsh")+" -c report >> seen 2>&1 < /dev/null\n")
			flags := map[string]string{"bash": "-ic", "zsh": "-ic", "fish": "-ic", "pwsh": "-Command"}[shell]
			cmd := h.command(append(left, shell, flags, "sh script")...)
			cmd.Stdin = h.terminal()
			if text := output(cmd); h.read("seen") != "- -\n- -\n" {
				t.Errorf("got %q, and %q", h.read("seen"), text)
			}
			h.expectRuns(2)
		})
	}
}

func TestTraceHoldsNoValue(t *testing.T) {
	h := newHome(t)
	h.write(psProfile, "Set-PSDebug -Trace 2\n")
	bashEnv := h.install()
	h.expect("+ report\n"+layered, bashEnv, agent, "bash", "-euxc", report)
	h.expect("+ report\n- -", bashEnv, "bash", "-euxc", report)
	for _, argv := range [][]string{
		{"BASH_XTRACEFD=5", "sh", "-c", "exec bash -xc report 5>&1"},
		{"BASH_XTRACEFD=5", "sh", "-c", "exec bash -lxc ~/bin/report 5>&1"},
		{"bash", "-vc", report}, {"bash", "-vlc", "~/bin/report"}, {"dash", "-lxvc", "~/bin/report"},
		{"zsh", "-xc", report}, {"zsh", "-xvic", report}, {"fish_trace=1", "fish", "-c", report}, {"BASH_ENV=", "pwsh", "-Command", report},
	} {
		text := output(h.command(append([]string{bashEnv, agent}, argv...)...))
		before, found := strings.CutSuffix(text, layered)
		if !found || strings.Contains(before, "robot") || !strings.Contains(before, report) {
			t.Errorf("%q: %s", argv, text)
		}
	}
}

func TestConstrainedPowerShell(t *testing.T) {
	h := newHome(t)
	h.write(psProfile, "$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'\n")
	h.install()
	h.expect(layered, agent, "TOKEN=live", "pwsh", "-Command", report)
}

func TestCommandsRunWithoutAgentid(t *testing.T) {
	eachShell(t, "bash dash zsh fish pwsh", func(h *home, shell string) {
		bashEnv := h.install()
		for _, gone := range []string{"it's $a bin", "it's $a share"} {
			testkit.Check(h, os.RemoveAll(h.path(gone)))
			h.expect("- -", bashEnv, agent, shell, commandFlag(shell), "./bin/report")
		}
	})
}

func TestReadOnlyVariableDoesNotEndTheShell(t *testing.T) {
	eachShell(t, "bash dash zsh", func(h *home, shell string) {
		for _, file := range []string{".profile", ".zshenv"} {
			h.write(file, "set -e; readonly TOKEN=live\n")
		}
		h.expect("ran", h.install(), agent, shell, commandFlag(shell), "echo ran")
	})
}

// Dotfiles may bring the one-line block of an earlier release to new scripts.
func TestOneLineBlock(t *testing.T) {
	eachShell(t, "bash dash zsh", func(h *home, shell string) {
		h.install()
		script := "'" + strings.ReplaceAll(h.here(h.route.file(EnvSh)), "'", `'\''`) + "'"
		for _, file := range []string{".profile", ".zshenv"} {
			h.write(file, "set -eu\n"+exportToken+"if [ -r "+script+" ]; then . "+script+"; fi\n")
		}
		h.expect(layered+"\nx", agent, shell, commandFlag(shell), `./bin/report; echo "$*"`, "name", "x")
	})
}
