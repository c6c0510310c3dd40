package registry_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
	"github.com/agentid/agentid/registry"
)

// Some harnesses set no marker, or one that people have too, so their process must
// tell. Neither a person near one nor a program of the same name is an agent.
func TestKnownByProcess(t *testing.T) {
	const (
		claude  = "CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=s AI_AGENT=claude-code "
		grokCLI = "node /lib/node_modules/@vibe-kit/grok-cli/dist/index.js"
		cn      = `node.exe C:\npm\node_modules\@continuedev\cli\dist\cn.js`
	)
	for _, c := range []struct{ name, env, ancestors, want string }{
		{"Crush", "", "crush run", "crush"},
		{"Crush inside Claude Code", claude, "crush; bash; claude", "crush"},
		{"the editor that Crush opens", "terminal=1", "sh; vim; crush", ""},
		{"Continue CLI", "", "bash; " + cn, "continue"},
		{"another cn", "", "bash; node /usr/bin/cn", ""},
		{"Grok CLI", "", "sh; " + grokCLI, "grok-cli"},
		{"Grok CLI inside Grok Build", "GROK_SESSION_ID=s", "sh; " + grokCLI + "; bash; grok", "grok-cli"},
		{"Grok Build inside Grok CLI", "GROK_SESSION_ID=s", "bash; grok; sh; " + grokCLI, "grok-build"},
		{"another grok", "", "sh; grok -f rules", ""},
		{"goose's desktop app", "AGENT_SESSION_ID=1", "bash; goosed agent", "goose"},
		{"a migration tool in CI", "", "sh; goose up", ""},
		{"goose term init", "AGENT_SESSION_ID=1", "bash; zsh", ""},
		{"a program that uses Letta's API", "LETTA_AGENT_ID=agent-1 LETTA_CONVERSATION_ID=c", "node app.js", ""},
		{"Letta's sandbox inside Claude Code", claude + "LETTA_AGENT_ID=agent-1 USER_CWD=/p", "bash; bwrap", "letta"},
		{"Claude Code inside Letta's sandbox", claude + "LETTA_AGENT_ID=agent-1 USER_CWD=/p", "bash; claude; bash; bwrap", "claude-code"},
		{"a service that oh-my-pi supervises", "OMPCODE=1 PI_SESSION_ID=s", "bash; bun /node_modules/@oh-my-pi/pi-coding-agent/dist/cli.js", "oh-my-pi"},
		{"Kimi's shell mode", "terminal=1", "sh; python /bin/kimi", ""},
		{"OpenClaw's local shell", "OPENCLAW_SHELL=tui-local", "sh; openclaw", ""},
		{"a tmux that Kimi Code started", "KIMI_CODE_SESSION_ID=s terminal=1", "bash; tmux", ""},
		{"a tmux that oh-my-pi started", "OMPCODE=1 CLAUDECODE=1 AGENT=1 PI_SESSION_ID=s terminal=1", "bash; tmux", ""},
	} {
		if d := registry.Builtin().Detect(host(c.env, c.ancestors)); d.Harness != c.want || d.Agent != (c.want != "") {
			t.Errorf("%s: got %q (agent: %v), want %q", c.name, d.Harness, d.Agent, c.want)
		}
	}
}

func TestHarnessOfProgram(t *testing.T) {
	dir := testkit.Dir(t)
	script, link, native := filepath.Join(dir, "node_modules/@vibe-kit/grok-cli/index.js"), filepath.Join(dir, "link"), filepath.Join(dir, "grok")
	testkit.Write(t, script, "")
	testkit.Write(t, native, "")
	if err := os.Symlink(script, link); err != nil {
		t.Skip(err)
	}
	for _, c := range []struct{ adapter, path, want string }{
		{"grok-build", link, "grok-cli"}, {"grok-cli", link, "grok-cli"}, {"grok-build", native, "grok-build"}, {"grok-cli", native, ""},
	} {
		a, err := registry.Builtin().Find(c.adapter)
		testkit.Check(t, err)
		if got := registry.Builtin().HarnessOfProgram(&a, c.path); got != c.want {
			t.Errorf("%s at %s: got %q, want %q", c.adapter, c.path, got, c.want)
		}
	}
}
