//go:build linux

package rig

import (
	"testing"
)

// waitFor is a command that ends once a file is there, or after half a minute.
func (w *world) waitFor(name string) string {
	return "for i in $(seq 300); do [ -e " + w.path(name) + " ] && break; sleep 0.1; done"
}

// defineHelper defines a subagent on the second model, and returns the step that
// starts it.
func (s *session) defineHelper() Step {
	define := func(folder, more string) {
		s.write(folder+"/helper.md", "---\nname: helper\ndescription: Helps.\nmodel: "+s.provider+s.models[1]+"\n"+more+"---\nDo as you are told.\n")
	}
	switch s.id {
	case "codex":
		s.write(".codex/agents/helper.toml", "name = 'helper'\ndescription = 'Helps.'\ndeveloper_instructions = 'Do as you are told.'\nmodel = '"+s.models[1]+"'\n")
		return Step{Tool: "multi_agent_v1.spawn_agent", Args: `{"agent_type":"helper","message":"look"}`}
	case "gemini-cli":
		define("~/.gemini/agents", "")
		return Step{Tool: "invoke_agent", Args: `{"agent_name":"helper","prompt":"look"}`}
	case "qwen-code":
		define(".qwen/agents", "")
		return Step{Tool: "agent", Args: `{"subagent_type":"helper","description":"a test","prompt":"look","run_in_background":false}`}
	case "copilot":
		define(".github/agents", "")
		return Step{Tool: "task", Args: `{"agent_type":"helper","name":"a","description":"a test","prompt":"look","mode":"sync"}`}
	default:
		define("."+s.program+"/agents", "mode: subagent\npermission:\n  bash: allow\n")
		return Step{Tool: "task", Args: `{"subagent_type":"helper","description":"a test","prompt":"look"}`}
	}
}

var geminiHelperDone = Step{Tool: "complete_task", Args: `{"result":"done"}`}

func TestSubagentHasItsOwnModel(t *testing.T) {
	each(t, only("codex", "gemini-cli", "qwen-code", "copilot", "opencode", "kilo-code"), func(s *session) {
		start := s.defineHelper()
		s.install()
		s.ScriptFor(s.models[1], s.dump("helper"), Step{})
		if s.harness == gemini {
			s.ScriptFor(s.models[1], s.dump("helper"), geminiHelperDone)
		}
		s.run(s.dump("before"), start, Step{Command: s.waitFor("helper")}, s.dump("after"))
		s.expect("before", s.identity(s.models[0])...)
		s.expect("helper", s.identity(s.models[1])...)
		s.expect("after", s.identity(s.models[0])...)
	})
}

// Gemini CLI's hooks do not say which agent is asking, so the model that was
// called last is not always the one whose command runs next.
func TestGeminiCommandBesideSubagent(t *testing.T) {
	s := newWorld(t).open(gemini)
	both := s.defineHelper()
	// The mock puts Args last in a call, so a second call can follow in the same reply.
	both.Args += `}},{"functionCall":{"name":"run_shell_command","args":{"wait_for_previous":true,"command":` + quote(s.dump("parent").Command) + `}`
	s.install()
	s.ScriptFor(s.models[1], s.dump("helper"), geminiHelperDone)
	s.run(both)
	s.expect("helper", s.identity(s.models[1])...)
	s.expect("parent", s.identity(s.models[0])...)
}

// An editor runs all its conversations in one Gemini CLI.
func TestGeminiSessionsInOneProcess(t *testing.T) {
	s := newWorld(t).open(gemini)
	s.install()
	// The first session's second command starts after the second session has called its model.
	s.Script(Step{Tool: "run_shell_command", Args: `{"command":` + quote("touch begun; "+s.waitFor("second")) + `}` +
		`}},{"functionCall":{"name":"run_shell_command","args":{"wait_for_previous":true,"command":` + quote(s.dump("first").Command) + `}`})
	s.ScriptFor(s.models[1], Step{Command: s.waitFor("begun") + "; " + s.dump("second").Command + "; " + s.waitFor("first")}, Step{})
	p := s.pipe("--acp --yolo")
	p.call("initialize", `{"protocolVersion":1,"clientCapabilities":{}}`)
	var ids [2]string
	for i := range ids {
		ids[i] = p.call("session/new", `{"cwd":"`+s.project+`","mcpServers":[]}`).Get("sessionId").Str
		p.call("session/set_model", `{"sessionId":"`+ids[i]+`","modelId":"`+s.models[i]+`"}`)
	}
	for _, id := range ids {
		p.send(`{"jsonrpc":"2.0","id":"`+id+`","method":"session/prompt","params":{"sessionId":"`+id+`","prompt":[{"type":"text","text":"go"}]}}`, "tool_call")
	}
	p.await("end_turn")
	p.await("end_turn")
	for i, name := range []string{"first", "second"} {
		s.expect(name, append(s.identity(s.models[i]), "AGENTS_SESSION="+ids[i])...)
	}
}
