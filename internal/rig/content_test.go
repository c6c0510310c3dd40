//go:build linux

package rig

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// mentions fails the test unless the last request holds each word so many times.
func (s *session) mentions(when string, times int, words ...string) {
	s.Helper()
	requests := s.Requests()
	if len(requests) == 0 {
		s.Fatalf("%s: no request", when)
	}
	// Some harnesses make requests of their own after the turn.
	body := requests[min(1, len(requests)-1)].Body
	for _, word := range words {
		if n := strings.Count(body, word); n != times {
			s.Errorf("%s: %s reached the model %d times, want %d", when, word, n, times)
		}
	}
}

func (s *session) content() {
	s.write("~/.agents/AGENTS.md", "Say USERWORD.\n")
	s.write(".agents/AGENTS.md", "Say PROJECTWORD.\n")
	s.write(".agents/"+s.id+".md", "Say HARNESSWORD.\n")
	s.write(".agents/aider.md", "Say OTHERWORD.\n")
	for file, word := range map[string]string{"~/.agents/skills/mine/SKILL.md": "USERSKILL", ".agents/skills/ours/SKILL.md": "PROJECTSKILL"} {
		name, description := path.Base(path.Dir(file)), word
		if s.id == "codex" || s.id == "cline" { // these send only a skill's name
			name, description = word, name
		}
		s.write(file, "---\nname: "+name+"\ndescription: For "+description+".\n---\nDo it.\n")
	}
	s.sh("agentid skills link --harness " + s.id + " && agentid skills link --scope project --harness " + s.id)
}

func TestContextArrivesOnce(t *testing.T) {
	each(t, nil, func(s *session) {
		s.content()
		check := func(when string, words ...string) {
			s.Script(Step{Command: "true"})
			s.try(s.launched(s.pick(0)))
			s.mentions(when, 1, words...)
			s.mentions(when, 0, "OTHERWORD")
		}
		all := []string{"PROJECTWORD", "HARNESSWORD", "USERWORD", "USERSKILL", "PROJECTSKILL"}
		write := "agentid context --harness " + s.id + " --write && agentid context --harness " + s.id + " --write --scope project"
		if slices.Contains([]string{"claude-code", "qwen-code", "pi"}, s.id) {
			check("launch", all...)
		}
		s.sh(write)
		check("--write and launch", "PROJECTWORD", "HARNESSWORD")
		s.install()
		s.trustHooks()
		check("hooks, --write and launch", all...)
		if s.id != "cline" { // which has no hook for context
			s.sh(strings.ReplaceAll(write, "--write", "--remove"))
			check("hooks and launch", all...)
		}
	})
}

func TestContextArrivesOnceOnResume(t *testing.T) {
	resume := map[string]string{"claude-code": "--continue", "gemini-cli": "--resume latest", "qwen-code": "--continue", "copilot": "--continue"}
	each(t, only("claude-code", "codex", "gemini-cli", "qwen-code", "copilot"), func(s *session) {
		s.content()
		s.install()
		s.trustHooks()
		s.run()
		s.Script(s.dump("resumed"))
		if s.id == "codex" {
			s.try(s.prefix + " exec " + s.allowAll + " resume --last go " + s.pick(1) + " </dev/null")
		} else {
			s.try(s.line(s.pick(1) + " " + resume[s.id]))
		}
		s.mentions("resumed", 1, "USERWORD", "PROJECTWORD")
		s.expect("resumed", s.identity(s.models[1])...)
	})
}

func TestLongContext(t *testing.T) {
	each(t, func(h *harness) bool { return h.id != "cline" }, func(s *session) {
		s.write("~/.agents/AGENTS.md", strings.Repeat("Say é.\n", 1300)+"Say USERWORD.\n")
		filler := strings.Repeat("Run the tests first.\n", 2500)
		s.write(".agents/AGENTS.md", filler+"Say PROJECTWORD.\n"+filler)
		s.install()
		s.trustHooks()
		s.run(Step{Command: "true"})
		if s.harness == claude { // which has a limit, so it is told where the rest is
			s.mentions("hooks", 1, "USERWORD", "instructions in `"+s.path(".agents/AGENTS.md"))
		} else {
			s.mentions("hooks", 1, "USERWORD", "PROJECTWORD")
		}
	})
}

func TestSubagents(t *testing.T) {
	type target struct {
		folder     string
		tool, args string   // that start the subagent NAME
		reads      []string // its names for Read and Grep
		forbidden  []string
	}
	const task = `{"subagent_type":"NAME","description":"a test","prompt":"look"}`
	openCode := target{"", "task", task, []string{"read", "grep"}, []string{"bash", "edit", "write", "webfetch"}}
	targets := map[string]target{
		"claude-code": {".claude/agents", "Agent", task, []string{"Read"}, []string{"Bash", "Edit", "Write", "WebFetch"}},
		"gemini-cli": {"~/.gemini/agents", "invoke_agent", `{"agent_name":"NAME","prompt":"look"}`,
			[]string{"read_file", "grep_search"}, []string{"run_shell_command", "replace", "write_file", "web_fetch"}},
		"qwen-code": {".qwen/agents", "agent", `{"subagent_type":"NAME","description":"a test","prompt":"look","run_in_background":false}`,
			[]string{"read_file", "grep_search"}, []string{"run_shell_command", "edit", "write_file", "web_fetch"}},
		"copilot": {".github/agents", "task", `{"agent_type":"NAME","name":"a","description":"a test","prompt":"look","mode":"sync"}`,
			[]string{"view", "grep"}, []string{"bash", "edit", "create", "web_fetch"}},
		"opencode": openCode, "kilo-code": openCode,
	}
	each(t, func(h *harness) bool { return targets[h.id].tool != "" }, func(s *session) {
		to := targets[s.id]
		const body = "\n---\nBODYWORD " + Toolless + " in C:\\new with ${word}.\n"
		s.write("src/reader.md", "---\nname: reader\ndescription: Reads.\ntools: Read, Grep\nmodel: inherit\n---"+body)
		s.write("src/idle.md", "---\nname: idle\ndescription: Thinks.\ntools: []\n---"+body)
		s.write("src/every.md", "---\nname: every\ndescription: Works.\nmaxTurns: 5\n"+
			"tools: [Bash, Read, Write, Edit, Glob, Grep, WebFetch, WebSearch, Skill, TodoWrite, mcp__db__query, mcp__docs]\n---"+body)
		folder := cmp.Or(to.folder, "."+s.program+"/agents")
		s.sh("agentid subagents convert --to " + s.id + " --out " + folder + " src")
		for name, want := range map[string][]string{"reader": to.reads, "idle": nil, "every": slices.Concat(to.reads, to.forbidden[:3])} {
			s.run(Step{Tool: to.tool, Args: strings.Replace(to.args, "NAME", name, 1)})
			i := slices.IndexFunc(s.Requests(), func(r Request) bool { return strings.Contains(r.Body, "BODYWORD") })
			if i < 0 {
				s.Errorf("%s never started: %.600s", name, tail(s.Requests()))
				continue
			}
			tools := s.Requests()[i].Tools
			for _, tool := range slices.Concat(to.reads, to.forbidden[:3]) {
				if slices.Contains(tools, tool) != slices.Contains(want, tool) || name != "every" && slices.Contains(tools, to.forbidden[3]) {
					s.Errorf("%s has the tools %v, want %v", name, tools, want)
					break
				}
			}
		}
	})
}

func tail(requests []Request) string {
	if len(requests) == 0 {
		return "no request"
	}
	return gjson.Get(requests[len(requests)-1].Body, "[messages,contents,input]|@flatten|@reverse|0").Raw
}

// Codex has no list of tools, so what can be shown is that the agent starts.
func TestCodexSubagent(t *testing.T) {
	s := newWorld(t).open(codex)
	s.write("worker.md", "---\nname: helper\ndescription: For ROLEWORD.\ntools: Bash\n---\nBODYWORD in C:\\new, \"\"\" and ${word}.\n")
	s.sh("agentid subagents convert --to codex --out .codex/agents worker.md")
	s.run(Step{Tool: "multi_agent_v1.spawn_agent", Args: `{"agent_type":"helper","message":"look"}`}, Step{Command: "sleep 2"}, Step{Command: "sleep 2"})
	if !slices.ContainsFunc(s.Requests(), func(r Request) bool { return strings.Contains(r.Body, `BODYWORD in C:\\new`) }) {
		s.Errorf("it never started: %v %.600s", s.Requests()[0].Tools, tail(s.Requests()[:2]))
	}
}
