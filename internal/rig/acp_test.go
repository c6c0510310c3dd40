//go:build linux

package rig

import (
	"os"
	"testing"
)

// Editors and programs reach Claude Code and Codex through these. Each holds a
// copy of the harness, and reads the same settings.

func packageFile(path string) string { return os.Getenv(harnessesVar) + "/node_modules/" + path }

// openACP starts a session in the Agent Client Protocol, and returns its id as JSON.
func (p *pipe) openACP() string {
	p.call("initialize", `{"protocolVersion":1,"clientCapabilities":{}}`)
	return p.call("session/new", `{"cwd":"`+p.project+`","mcpServers":[]}`).Get("sessionId").Raw
}

func (p *pipe) promptACP(id string) {
	p.call("session/prompt", `{"sessionId":`+id+`,"prompt":[{"type":"text","text":"go"}]}`)
}

// through returns a harness that is started by another program.
func through(h *harness, program string) *harness {
	other := *h
	other.program = program
	return &other
}

func TestClaudeAgentSDK(t *testing.T) {
	s := newWorld(t).open(through(claude, "node sdk.mjs"))
	s.write("sdk.mjs", `import { query } from "`+packageFile("@anthropic-ai/claude-agent-sdk/sdk.mjs")+`";
for await (const _ of query({ prompt: "go", options: { model: "`+s.models[0]+`", allowedTools: ["Bash"] } }));`)
	s.layers()
	s.install()
	s.Script(s.dump("first"))
	s.try(s.prefix)
	s.answered(s.models[0])
	s.expect("first", append(s.identity(s.models[0]), "CLAUDE_CODE_ENTRYPOINT=sdk-ts", "PROJECT=one", "AWS_PROFILE=")...)
}

func TestACPAdapters(t *testing.T) {
	t.Parallel()
	for name, h := range map[string]*harness{
		"claude-acp":    through(claude, "node "+packageFile("@agentclientprotocol/claude-agent-acp/dist/index.js")),
		"codex-acp":     through(codex, "MODEL_PROVIDER=mock INITIAL_AGENT_MODE=agent-full-access node "+packageFile("@agentclientprotocol/codex-acp/dist/index.js")),
		"codex-acp-zed": through(codex, "node "+packageFile("@zed-industries/codex-acp/bin/codex-acp.js")+" -c sandbox_mode=danger-full-access"),
	} {
		t.Run(name, func(t *testing.T) {
			s := newWorld(t).open(h)
			s.setModel(s)
			if h.id == claude.id {
				s.write("~/.claude/settings.json", `{"model": "`+s.models[1]+`", "permissions": {"allow": ["Bash"]}}`)
			}
			s.layers()
			s.install()
			s.Script(s.dump("first"))
			p := s.start(s.prefix)
			p.promptACP(p.openACP())
			s.answered(s.models[1])
			s.expect("first", append(s.identity(s.models[1]), "PROJECT=one", "AWS_PROFILE=")...)
		})
	}
}
