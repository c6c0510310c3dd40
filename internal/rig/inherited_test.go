//go:build linux

package rig

import (
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
)

// These tests are of the harnesses that pass on the BASH_ENV which they inherit.

func TestGeminiInGitHubActions(t *testing.T) {
	s := newWorld(t).open(gemini)
	s.hideToken()
	s.env["GITHUB_SHA"], s.env["OTHER"], s.env["XDG_STATE_HOME"] = "0123abcd", "mine", s.path("~/state")
	s.install()
	s.run(s.dump("first"))
	s.expectStamped("first", s.models[0])
	s.expect("first", "OTHER=")
}

// CI and "docker exec" start a harness from no shell that reads start-up files.
func TestWithoutStartUpFiles(t *testing.T) {
	each(t, only("gemini-cli", "qwen-code"), func(s *session) {
		s.hideToken()
		step := "agentid launch " + s.id
		if said := s.sh("agentid hooks install " + s.id); !strings.Contains(said, step) {
			s.Errorf("the install did not name the step:\n%s", said)
		}
		if said, _ := s.try("unset BASH_ENV; agentid doctor"); !strings.Contains(said, step) {
			s.Errorf("doctor did not name the step:\n%s", said)
		}
		s.Script(s.dump("launched"))
		s.try("unset BASH_ENV; " + s.launched(s.pick(0)))
		s.expectStamped("launched", s.models[0])
	})
}

func TestCopilotStampsEachCommand(t *testing.T) {
	s := newWorld(t).open(copilot)
	s.env["GITHUB_TOKEN"] = "live"
	s.write("~/.agents/env.toml", "unset = ['GITHUB_TOKEN']\n")
	s.install()
	s.run(s.dump("first"), Step{Command: `printf '[env]\nLATER = 1\n' >> ~/.agents/env.toml`}, s.dump("second"))
	s.expect("first", append(s.identity(s.models[0]), "GITHUB_TOKEN=", "LATER=")...)
	s.expect("second", "GITHUB_TOKEN=", "LATER=1")
}

// Only its interactive mode can both switch models and read BASH_ENV.
func TestCopilotAfterASwitch(t *testing.T) {
	s := newWorld(t).open(copilot)
	tmux := testkit.Program(t, "tmux") + " -S " + s.root + "/tmux"
	s.install()
	s.Script(s.dump("before"), Step{}, s.dump("after"))
	s.write("~/.copilot/config.json", `{"trustedFolders": ["`+s.project+`"]}`)
	s.write("start.sh", s.prefix+" --allow-all -i go "+s.pick(0))
	shown := func(text string) string {
		return "for i in $(seq 300); do " + tmux + " capture-pane -p | grep -q '" + text + "' && break; sleep 0.1; done"
	}
	enter := func(line string) string {
		return tmux + " send-keys -l '" + line + "'; sleep 1; " + tmux + " send-keys Enter"
	}
	s.try(strings.Join([]string{
		tmux + " new -d bash start.sh", s.waitFor("before"), shown("done"), enter("/model " + s.models[1]), shown("Model changed"),
		enter("go"), s.waitFor("after"), tmux + " capture-pane -p",
	}, "; "))
	s.answered(s.models[1])
	s.expect("before", s.identity(s.models[0])...)
	s.expect("after", s.identity(s.models[1])...)
}

// Where its commands cannot read BASH_ENV, they get the stamp of its login shell.
// That cannot follow a switch, so it has no model.
func TestCopilotWithoutBashEnv(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"setting", "no start-up file", "editor"} {
		t.Run(name, func(t *testing.T) {
			s := newWorld(t).open(copilot)
			s.hideToken()
			s.write(".agents/env.toml", "[env]\nPROJECT = 'one'\n")
			s.appendTo("~/.profile", "export TOKEN=live\n")
			if name == "setting" {
				s.write("~/.copilot/settings.json", `{"bashEnv": false}`)
			}
			s.sh("agentid trust && agentid hooks install copilot")
			s.Script(s.dump("first"))
			switch name {
			case "setting":
				s.try(s.line(s.pick(0)))
			case "no start-up file":
				s.try("unset BASH_ENV; " + s.line(s.pick(0)))
			case "editor":
				s.converse(s)
			}
			s.expect("first", append(s.identity(""), "GIT_AUTHOR_NAME=robot", "PROJECT=one")...)
			if token := s.saw("first")["TOKEN"]; token != "" {
				t.Errorf("TOKEN is %q", token)
			}
		})
	}
}
