//go:build linux

package rig

import (
	"strings"
	"testing"
)

func TestOneNameForAModel(t *testing.T) {
	each(t, only("opencode", "pi"), func(s *session) {
		s.Script(s.dump("launched"))
		s.try(s.launched(s.pick(0)))
		s.expect("launched", "AGENTS_MODEL="+s.models[0])
	})
}

func TestTerminalPaneIsAPersons(t *testing.T) {
	each(t, only("opencode", "kilo-code"), func(s *session) {
		s.hideToken()
		s.sh("agentid hooks install shell " + s.id)
		command := quote(s.bin("agentid") + " detect > " + s.path("detected") + "; " + s.personDump("pane").Command + "; touch " + s.path("done"))
		// The server is on the loopback of the tests' own network namespace.
		s.write("open.mjs", `const [url] = (await import("node:fs")).readFileSync("served", "utf8").match(/http:\S+/);
			const body = JSON.stringify({ command: "bash", args: ["-ic", `+command+`] });
			console.log(await (await fetch(url + "/pty", { method: "POST", headers: { "content-type": "application/json" }, body })).text());`)
		s.try(s.prefix + " serve --hostname 127.0.0.1 --port 0 > served & until grep -qs http: served; do sleep 0.1; done; node open.mjs; " + s.waitFor("done"))
		s.expect("pane", "AGENTS_HARNESS=", "AGENTS_MODEL=", "TOKEN=live", "GIT_AUTHOR_NAME=")
		if detected := s.sh("cat detected"); detected != "" {
			s.Errorf("detect says %s", detected)
		}
	})
}

func TestKiloBackgroundProcess(t *testing.T) {
	s := newWorld(t).open(kilo)
	s.setModel(s) // and no flag, so that only the plugin knows it
	s.hideToken()
	s.appendTo("~/.profile", "export TOKEN=live\n")
	s.write("two/.agents/env.toml", "[env]\nPROJECT = 'two'\n")
	s.sh("agentid trust two")
	s.install()
	start := `{"action":"start","workdir":"two","command":` + quote(s.dump("background").Command+"; touch "+s.path("done")) + `}`
	s.Script(Step{Tool: "background_process", Args: start}, Step{Command: s.waitFor("done")}, s.dump("next"))
	s.try(s.line(""))
	s.expectStamped("background", s.models[1])
	s.expect("background", "PROJECT=two")
	s.expectStamped("next", s.models[1])
	session := s.saw("background")["AGENTS_SESSION"]
	s.expect("next", "PROJECT=", "AGENTS_SESSION="+session)
	if !strings.HasPrefix(session, "ses_") {
		t.Errorf("the session is %q", session)
	}
}

// These harnesses tell their hooks the session, and their commands nothing.
func TestSessionFromAHook(t *testing.T) {
	each(t, only("gemini-cli", "opencode"), func(s *session) {
		s.install()
		s.Script(s.dump("first"), Step{Command: s.bin("agentid") + " exec -- " + s.dump("again").Command})
		format := "--format json"
		if s.harness == gemini {
			format = "--output-format json"
		}
		said, _ := s.try(s.line(s.pick(0) + " " + format))
		id := s.saw("first")["AGENTS_SESSION"]
		if id == "" || !strings.Contains(said, `"`+id+`"`) {
			s.Errorf("the session is %q, which the harness did not name", id)
		}
		s.expect("again", append(s.identity(s.models[0]), "AGENTS_SESSION="+id)...)
	})
}

func TestHomeMovedAfterTheInstall(t *testing.T) {
	each(t, only("pi", "codex"), func(s *session) {
		s.hideToken()
		s.sh("mkdir ~/bin && mv " + s.bin("agentid") + " ~/bin && ~/bin/agentid hooks install " + s.id)
		moved := s.root + "/moved"
		s.sh("cp -a ~ " + moved + " && rm -r ~/bin ~/.local && ln -s " + moved + "/bin/agentid " + s.bin("agentid"))
		s.env["HOME"] = moved
		s.run(s.dump("first"))
		s.expectStamped("first", s.models[0])
	})
}
