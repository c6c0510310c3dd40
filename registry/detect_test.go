package registry_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
	"github.com/agentid/agentid/registry"
)

// host reads "A=1 B=2" and "bash; node /bin/gemini". Ancestors count from pid 100.
func host(env, ancestors string) registry.Host {
	vars := map[string]string{}
	for pair := range strings.FieldsSeq(env) {
		name, value, _ := strings.Cut(pair, "=")
		vars[name] = value
	}
	h := registry.Host{Lookup: testkit.Lookup(vars), NoTerminal: vars["terminal"] == ""}
	h.Exists = func(path string) bool { return path == vars["file"] }
	for i, line := range strings.FieldsFunc(ancestors, func(r rune) bool { return r == ';' }) {
		args := strings.Fields(line)
		h.Ancestry.Processes = append(h.Ancestry.Processes, registry.Process{PID: 100 + i, Name: "MainThread", Args: args})
		h.Ancestry.Complete = vars["truncated"] == ""
	}
	return h
}

func TestOrder(t *testing.T) {
	const (
		claude = "CLAUDECODE=1 CLAUDE_CODE_SESSION_ID=s CLAUDE_PID=101 AI_AGENT=claude-code_2-1-358_agent "
		codex  = "CODEX_THREAD_ID=t "
		kilo   = "KILO=1 KILO_PID=101 OPENCODE=1 AGENT=1 "
	)
	for _, c := range []struct{ name, env, ancestors, chain string }{
		{"the nearest wins", claude + codex, "codex; claude", "codex claude-code"},
		{"in either order", claude + codex, "bash; claude; codex", "claude-code codex"},
		{"a sandbox hides the outer one", claude + codex, "/vendor/bin/codex", "codex claude-code"},
		{"AI_AGENT breaks a tie", claude + codex, "", "claude-code codex"},
		{"then the table", codex + "CURSOR_AGENT=1", "", "codex cursor"},
		{"a fork is not inside its parent", kilo, "bash; .kilo", "kilo-code"},
		{"unless the parent is really there", kilo, "opencode; .kilo", "opencode kilo-code"},
		{"a fork that shares a process", claude + "CLAUDE_CODE_IS_COWORK=1", "bash; claude", "cowork"},
		{"a pin beats markers", codex + "AGENTS_HARNESS=Gemini", "codex", "gemini-cli codex"},
		{"a declaration beats markers", codex + "AI_AGENT=My.Bot", "codex", "My.Bot codex"},
		{"but not when its own are weak", codex + "AI_AGENT=claude CLAUDECODE=1", "", "codex"},
		{"AGENT beats weak markers", "AGENT=amp CLAUDECODE=1", "", "amp"},
		{"AGENT takes no prefix", "AGENT=pi-runner-2", "", ""},
		{"AGENT takes no path", "AGENT=amp/agent.jar", "", ""},

		{"stale in tmux", claude + "terminal=1", "tmux", ""},
		{"not stale without a terminal", claude, "tmux", "claude-code"},
		{"not stale under its own process", claude + "terminal=1", "bash; renamed", "claude-code"},
		{"not stale if ancestry is unknown", claude + "terminal=1", "", "claude-code"},
		{"not stale if it is cut short", claude + "terminal=1 truncated=1", "tmux", "claude-code"},
		{"a stale fork takes its parent and AGENT=1", kilo + "terminal=1", "tmux", ""},
		{"stale markers leave a live harness", claude + codex + "terminal=1", "codex", "codex"},
		{"stale in a tmux that Codex started", codex + "terminal=1", "bash; tmux", ""},
		{"stale in an editor that Gemini CLI started", "GEMINI_CLI=1 terminal=1", "zsh; /usr/share/code/code", ""},
		{"not stale under Codex in a tmux", codex + "terminal=1", "bash; codex; tmux", "codex"},
		{"not stale with no tmux or editor", codex + "terminal=1", "bash", "codex"},
		{"not stale in an editor that is the harness", "COPILOT_AGENT=1 terminal=1", "bash; code", "copilot"},
		{"a sandbox hides the pid", claude + "terminal=1", "/usr/bin/bwrap", "claude-code"},
		{"OpenCode's terminal pane", "OPENCODE=1 OPENCODE_PID=101 AGENT=1 OPENCODE_TERMINAL=1 terminal=1", "bash; opencode", ""},
		{"Kilo's terminal pane", kilo + "KILO_TERMINAL=1 terminal=1", "bash; .kilo", ""},
		{"an OpenCode started in that pane", "OPENCODE=1 OPENCODE_TERMINAL=1", "bash; opencode; bash; opencode", "opencode"},
		{"the Codex app's terminal", "CODEX_SHELL=1 terminal=1", "", ""},

		{"a pid finds a process of any name", claude + codex, "bash; /versions/2.1.358; codex", "claude-code codex"},
		{"but not a sandbox's shell", claude + codex, "make; bash -c make; codex-linux-sandbox", "codex claude-code"},
		{"a leftover AI_AGENT", codex + "AI_AGENT=copilot", "codex", "codex"},
		{"Claude Code's leftover AI_AGENT", codex + "AI_AGENT=claude-code_2-1-358_agent", "codex", "codex"},
		{"no leftover without an ancestor", codex + "AI_AGENT=copilot", "", "copilot codex"},
		{"no leftover of a harness without markers", codex + "AI_AGENT=neo", "codex", "pulumi-neo codex"},
		{"an AI_AGENT that is too long", "GEMINI_CLI=1 AI_AGENT=" + strings.Repeat("x", 129), "", "gemini-cli"},
		{"an AI_AGENT with a control character", "GEMINI_CLI=1 AI_AGENT=a\x1bb", "", "gemini-cli"},

		{"a process with no marker", "", "sh -c x; python3 /home/u/.local/bin/aider", "aider"},
		{"a Python module", "", "python3.12 -m aider", "aider"},
		{"a process inside a marked one", claude, "droid; claude", "droid claude-code"},
		{"a process whose markers were removed", "", "claude; codex; node /bin/gemini", ""},
		{"a substring", "", "/opt/android/bin/droidcam; raider", ""},
		{"an argument", "", "bun install -g aider; vim aider; bash -c aider; python3 -c aider", ""},
		{"a migration tool", "terminal=1", "goose up", ""},
		{"goose with its session", "AGENT_SESSION_ID=1 terminal=1", "goose", "goose"},
		{"node's own flags", codex + "GEMINI_CLI=1", "node -r x --max-old-space-size=1 /.bin/gemini; codex", "gemini-cli codex"},
		{"an anonymous entry point", codex + "OPENCLAW_SHELL=exec", "node /lib/openclaw/dist/index.js; codex", "openclaw codex"},
		{"Windows", codex + "GEMINI_CLI=1", `node.exe C:\npm\node_modules\@google\gemini-cli\bundle\gemini.js; codex.exe`, "gemini-cli codex"},

		{"a file", "file=/opt/.devin", "", "devin"},
		{"Kiro with no terminal", "TERM_PROGRAM=kiro", "", "kiro"},
		{"CLAUDECODE in a plain terminal", "CLAUDECODE=1 terminal=1", "", "claude-code"},
		{"CLAUDECODE in JetBrains", "CLAUDECODE=1 TERMINAL_EMULATOR=JetBrains-JediTerm terminal=1", "", ""},
		{"a false word", "GEMINI_CLI=OFF CURSOR_AGENT=No CODEX_CI=0", "", ""},
	} {
		d := registry.Builtin().Detect(host(c.env, c.ancestors))
		if got := strings.Join(d.Chain, " "); got != c.chain || d.Agent != (c.chain != "") {
			t.Errorf("%s: got %q (agent: %v), want %q", c.name, got, d.Agent, c.chain)
		}
	}
}

func TestDeclarations(t *testing.T) {
	for value, want := range map[string][2]string{
		"claude-code_2-1-358_agent":   {"claude-code", "2.1.358"},
		"claude-code/2.1.227":         {"claude-code", "2.1.227"},
		"Codex@v1.2.3-beta":           {"codex", "1.2.3-beta"},
		"gitlab-lsp_7.17.0__duo-cli":  {"gitlab-duo", "7.17.0"},
		"github_copilot_vscode_agent": {"copilot", ""},
		"claude-code-cowork":          {"cowork", ""},
		"pilot@1":                     {"pilot@1", ""},
		"yes":                         {"", ""},
	} {
		d := registry.Detect(testkit.Lookup(map[string]string{"AI_AGENT": " " + value + " "}))
		if got := [2]string{d.Harness, d.Version}; got != want || !d.Agent {
			t.Errorf("%q: got %q, want %q", value, got, want)
		}
	}
}

func FuzzNames(f *testing.F) {
	for _, seed := range []string{"claude-code_2-1-358_agent", "codex@", "İpi", "pi_", " ", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		d := registry.Detect(testkit.Lookup(map[string]string{"AI_AGENT": name}))
		a, err := registry.Builtin().Find(d.Harness)
		if d.Harness != "" && d.Harness != strings.TrimSpace(name) && (err != nil || a.ID != d.Harness) {
			t.Errorf("%q became %q, which is neither itself nor an id", name, d.Harness)
		}
		if a, err := registry.Builtin().Find(name); err == nil && !slices.Equal(d.Chain, []string{a.ID}) {
			t.Errorf("%q is a name of %s, but declares %q", name, a.ID, d.Harness)
		}
	})
}
