//go:build linux

package rig

import (
	"fmt"
	"strings"
)

// A harness is how to drive one real harness against the mock.
type harness struct {
	id, vendor string
	ownAgent   string // what it puts in AGENT itself, which is then a pin

	vars     string // in these two, =URL is the mock's address
	program  string
	turn     string // arguments for one turn with no terminal
	allowAll string
	provider string // goes before a model's name on the command line
	models   [2]string
	setUp    func(*session)

	// setModel picks the second model in its settings.
	setModel func(*session)

	// rules allows the program may-allowed, asks about may-asked and denies
	// may-denied. It returns the arguments that go with them.
	rules func(*session) string

	// converse runs two turns in one process, and picks the second model between.
	converse func(*session)

	// The rest is for the scenarios of [others].

	sessionVar string // where its commands find their session's id
	acp        string // arguments that make it speak the Agent Client Protocol
	delegate   Step   // starts a subagent on the second model
}

var (
	harnesses = []*harness{claude, codex, gemini, copilot, pi, opencode, qwen, kilo, cline}
	mocks     = [2]string{"mock-one", "mock-two"}
)

var claude = &harness{
	id: "claude-code", vendor: "anthropic", program: "claude", models: [2]string{"claude-sonnet-4-5", "claude-haiku-4-5"},
	vars: "ANTHROPIC_BASE_URL=URL ANTHROPIC_API_KEY=dummy CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1",
	turn: "-p go --permission-mode default", allowAll: "--allowedTools=Bash",
	setModel: func(s *session) { s.write("~/.claude/settings.json", `{"model": "`+s.models[1]+`"}`) },
	rules: func(s *session) string {
		s.write("~/.claude/settings.json", `{"permissions": {"allow": ["Bash(may-allowed)"], "ask": ["Bash(may-asked)"], "deny": ["Bash(may-denied)"]}}`)
		return ""
	},
	converse: func(s *session) {
		const prompt = `{"type":"user","message":{"role":"user","content":"go"}}`
		p := s.pipe("-p --input-format stream-json --output-format stream-json --verbose --permission-mode default " + s.allowAll)
		p.send(prompt, `"type":"result"`)
		p.send(`{"type":"control_request","request_id":"1","request":{"subtype":"set_model","model":"`+s.models[1]+`"}}`, "control_response")
		p.send(prompt, `"type":"result"`)
	},
}

var codex = &harness{
	id: "codex", vendor: "openai", program: "codex -c model_providers.mock.base_url=URL/v1", models: [2]string{"gpt-5.5", "gpt-5.4"},
	vars: "MOCK_KEY=dummy", turn: "exec go", allowAll: "-s danger-full-access",
	setUp:    func(s *session) { codexConfig(s, "") },
	setModel: func(s *session) { codexConfig(s, `model = "`+s.models[1]+`"`) },
	rules: func(s *session) string {
		s.write("~/.codex/rules/default.rules", `prefix_rule(pattern=["may-allowed"], decision="allow")
prefix_rule(pattern=["may-asked"], decision="prompt")
prefix_rule(pattern=["may-denied"], decision="forbidden")
`)
		return "-s read-only --dangerously-bypass-hook-trust" // only a rule lets a command write
	},
	converse: func(s *session) {
		p := codexServer(s)
		thread := p.call("thread/start", `{"model":"`+s.models[0]+`","approvalPolicy":"never","sandbox":"danger-full-access"}`).Get("thread.id").Raw
		for _, model := range s.models {
			p.call("turn/start", `{"threadId":`+thread+`,"model":"`+model+`","input":[{"type":"text","text":"go"}]}`)
			p.await("turn/completed")
		}
	},
}

func codexConfig(s *session, more string) {
	s.write("~/.codex/config.toml", more+fmt.Sprintf(`
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
model_providers.mock = { name = "mock", base_url = "%s/v1", wire_api = "responses", env_key = "MOCK_KEY" }
projects.%q.trust_level = "trusted"
`, s.url, s.project))
}

func codexServer(s *session) *pipe {
	p := s.start(s.prefix + " app-server")
	p.call("initialize", `{"clientInfo":{"name":"rig","version":"1"}}`)
	p.send(`{"method":"initialized"}`, "")
	return p
}

var gemini = &harness{
	id: "gemini-cli", vendor: "google", program: "gemini", models: mocks,
	vars: "GEMINI_API_KEY=dummy GOOGLE_GEMINI_BASE_URL=URL GEMINI_CLI_TRUST_WORKSPACE=true",
	turn: "-p go", allowAll: "--yolo",
	setUp:    func(s *session) { geminiSettings(s, "") },
	setModel: func(s *session) { geminiSettings(s, `, "model": {"name": "`+s.models[1]+`"}`) },
	rules: func(s *session) string {
		var policy strings.Builder
		for file, decision := range map[string]string{"allowed": "allow", "asked": "ask_user", "denied": "deny"} {
			fmt.Fprintf(&policy, "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = \"may-%s\"\ndecision = %q\npriority = 100\n", file, decision)
		}
		s.write("~/.gemini/policies/rules.toml", policy.String())
		return ""
	},
	converse: func(s *session) { s.converseACP(s.pipe("--acp --yolo"), s.models[1]) },
}

func geminiSettings(s *session, more string) {
	s.write("~/.gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}`+more+`}`)
}

var copilot = &harness{
	id: "copilot", vendor: "github", program: "copilot", models: mocks,
	vars: "COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_PROVIDER_BASE_URL=URL/v1 COPILOT_PROVIDER_API_KEY=dummy",
	turn: "-p go", allowAll: "--allow-all",
	// With a provider of one's own, it refuses a model that is only in settings.json.
	setModel: func(s *session) { s.env["COPILOT_MODEL"] = s.models[1] },
	rules: func(*session) string {
		return "--allow-tool='shell(may-allowed)' --deny-tool='shell(may-denied)'"
	},
	converse: func(s *session) { s.converseACP(s.pipe("--acp --allow-all"), s.models[1]) },
}

var pi = &harness{
	id: "pi", program: "pi", models: mocks, provider: "mock/", vars: "PI_OFFLINE=1 PI_TELEMETRY=0", turn: "--approve -p go",
	setUp: func(s *session) {
		s.write("~/.pi/agent/models.json", `{"providers": {"mock": {"baseUrl": "`+s.url+`/v1", "api": "openai-completions", "apiKey": "dummy",
			"models": [{"id": "mock-one"}, {"id": "mock-two"}]}}}`)
	},
	setModel: func(s *session) {
		s.write("~/.pi/agent/settings.json", `{"defaultProvider": "mock", "defaultModel": "mock-two"}`)
	},
	converse: func(s *session) {
		p := s.pipe("--mode rpc")
		p.send(`{"type":"prompt","message":"go"}`, "agent_settled")
		p.send(`{"type":"set_model","provider":"mock","modelId":"mock-two"}`, `"set_model"`)
		p.send(`{"type":"prompt","message":"go"}`, "agent_settled")
	},
}

var (
	opencode = openCodeLike("opencode", "anomaly", "opencode", "")
	kilo     = openCodeLike("kilo-code", "kilo", "kilo", "--auto")
)

func openCodeLike(id, vendor, program, allowAll string) *harness {
	configure := func(s *session, more string) {
		s.write("~/.config/"+program+"/"+program+".json", `{"provider": {"mock": {"npm": "@ai-sdk/openai-compatible",
			"options": {"baseURL": "`+s.url+`/v1", "apiKey": "dummy"}, "models": {"mock-one": {}, "mock-two": {}}}}`+more+`}`)
	}
	return &harness{
		id: id, vendor: vendor, ownAgent: "1", program: program, models: mocks, provider: "mock/", turn: "run go", allowAll: allowAll,
		vars:     strings.ReplaceAll("X_DISABLE_AUTOUPDATE=1 X_DISABLE_MODELS_FETCH=1 X_DISABLE_LSP_DOWNLOAD=1 X_TELEMETRY_LEVEL=off", "X_", strings.ToUpper(program)+"_"),
		setUp:    func(s *session) { configure(s, "") },
		setModel: func(s *session) { configure(s, `, "model": "mock/mock-two"`) },
		rules: func(s *session) string {
			configure(s, `, "permission": {"bash": {"may-allowed": "allow", "may-asked": "ask", "may-denied": "deny"}}`)
			return ""
		},
		converse: func(s *session) {
			configure(s, `, "model": "mock/mock-one", "permission": {"bash": "allow"}`)
			s.converseACP(s.start(s.prefix+" acp"), "mock/mock-two")
		},
	}
}

var qwen = &harness{
	id: "qwen-code", vendor: "alibaba", program: "qwen --auth-type openai", models: mocks,
	vars: "OPENAI_API_KEY=dummy OPENAI_BASE_URL=URL/v1 QWEN_USAGE_STATISTICS_ENABLED=false",
	turn: "-p go", allowAll: "--yolo",
	setModel: func(s *session) { s.write("~/.qwen/settings.json", `{"model": {"name": "mock-two"}}`) },
	rules: func(s *session) string {
		s.write("~/.qwen/settings.json", `{"permissions": {"allow": ["Bash(may-allowed)"], "ask": ["Bash(may-asked)"], "deny": ["Bash(may-denied)"]}}`)
		return "--approval-mode default --allowed-tools 'run_shell_command(may-allowed)'"
	},
	converse: func(s *session) {
		const prompt = `{"type":"user","session_id":"","parent_tool_use_id":null,"message":{"role":"user","content":"go"}}`
		p := s.pipe("--input-format stream-json --output-format stream-json --yolo")
		p.send(`{"type":"control_request","request_id":"0","request":{"subtype":"initialize"}}`, "control_response")
		p.send(prompt, `"type":"result"`)
		p.send(`{"type":"control_request","request_id":"1","request":{"subtype":"set_model","model":"mock-two"}}`, "control_response")
		p.send(prompt, `"type":"result"`)
	},
}

var cline = &harness{
	id: "cline", vendor: "cline", program: "cline", models: mocks,
	vars: "CLINE_SESSION_BACKEND_MODE=local CLINE_NO_AUTO_UPDATE=1 CLINE_TELEMETRY_DISABLED=1",
	turn: "'go on'", allowAll: "--auto-approve true",
	setUp: func(s *session) {
		s.sh(s.prefix + " auth -p openai-compatible -k dummy -m mock-two -b " + s.url + "/v1")
	},
}
