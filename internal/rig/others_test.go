//go:build linux

package rig

import (
	"fmt"
	"os"
	"strings"

	"github.com/agentid/agentid/internal/testkit"
)

// others are the harnesses that get a few combined scenarios, to keep the run
// short. The settings of each pick the second model, and its flag the first.
var others = []*harness{goose, grokBuild, kimi, codeBuddy, ohMyPi, letta, openClaw, crush, continueCLI, nanocoder, grokCLI}

// link puts a package's script on PATH. It is for the names that two packages
// claim, of which npm links only one.
func (w *world) link(name, script string) {
	testkit.Check(w, os.Symlink(packageFile(script), w.bin(name)))
}

// perModel repeats a text for each model, with its name in place of MODEL.
func perModel(text, separator string) string {
	return strings.ReplaceAll(text, "MODEL", mocks[0]) + separator + strings.ReplaceAll(text, "MODEL", mocks[1])
}

var goose = &harness{
	id: "goose", vendor: "aaif", program: "goose", models: mocks,
	vars: "OPENAI_API_KEY=dummy OPENAI_HOST=URL GOOSE_DISABLE_KEYRING=1", turn: "run --with-builtin developer -t go",
	sessionVar: "AGENT_SESSION_ID", acp: "acp --with-builtin developer",
	delegate: Step{Tool: "delegate", Args: `{"instructions": "go", "model": "mock-two"}`},
	setUp: func(s *session) {
		s.write("~/.config/goose/config.yaml", "GOOSE_PROVIDER: openai\nGOOSE_MODEL: mock-two\nGOOSE_TELEMETRY_ENABLED: false\n")
	},
}

var grokBuild = &harness{
	id: "grok-build", vendor: "xai", program: "grok", models: mocks, provider: "alias-",
	vars: "GROK_TELEMETRY_ENABLED=0", turn: "-p go", allowAll: "--always-approve",
	sessionVar: "GROK_SESSION_ID", acp: "agent --always-approve stdio",
	delegate: Step{Tool: "spawn_subagent", Args: `{"prompt": "go", "description": "a test", "model": "alias-mock-two", "background": false}`},
	setUp: func(s *session) {
		s.link("grok", "@xai-official/grok/bin/grok")
		s.write("~/.grok/config.toml", "cli.auto_update = false\nfeatures.turn_summary = false\nmodels.default = 'alias-mock-two'\n"+perModel(
			"model.alias-MODEL = { model = 'MODEL', base_url = '"+s.url+"/v1', api_key = 'dummy', api_backend = 'chat_completions', context_window = 200000 }", "\n"))
	},
}

var kimi = &harness{
	id: "kimi", vendor: "moonshot", program: "kimi", models: mocks, provider: "alias-",
	vars: "KIMI_CODE_NO_AUTO_UPDATE=1", turn: "-p go",
	sessionVar: "KIMI_CODE_SESSION_ID", acp: "acp",
	delegate: Step{Tool: "Agent", Args: `{"prompt": "go", "description": "a test", "model": "alias-mock-two"}`},
	setUp: func(s *session) {
		s.write("~/.kimi-code/config.toml", "default_model = 'alias-mock-two'\ntelemetry = false\ndefault_permission_mode = 'auto'\nsecondary_model.providers = ['mock']\n"+
			"providers.mock = { type = 'openai', base_url = '"+s.url+"/v1', api_key = 'dummy' }\n"+
			perModel("models.alias-MODEL = { provider = 'mock', model = 'MODEL', max_context_size = 200000 }", "\n"))
	},
}

var codeBuddy = &harness{
	id: "codebuddy", vendor: "tencent", program: "codebuddy", models: mocks,
	vars: "DISABLE_AUTOUPDATER=1 DISABLE_TELEMETRY=1", turn: "-p go", allowAll: "-y",
	sessionVar: "CODEBUDDY_SESSION_ID",
	delegate:   Step{Tool: "Agent", Args: `{"prompt": "go", "description": "a test", "model": "mock-two", "subagent_type": "general-purpose"}`},
	setUp: func(s *session) {
		s.write("~/.codebuddy/settings.json", `{"model": "mock-two"}`)
		s.write("~/.codebuddy/models.json", `{"models": [`+perModel(`{"id": "MODEL", "name": "MODEL", "vendor": "OpenAI", "apiKey": "dummy",
			"url": "`+s.url+`/v1/chat/completions", "maxInputTokens": 200000, "maxOutputTokens": 4096, "supportsToolCall": true}`, ",")+`]}`)
	},
}

var ohMyPi = &harness{
	id: "oh-my-pi", ownAgent: "1", program: "omp", models: mocks, provider: "mock/", vars: "PI_OFFLINE=1", turn: "-p go",
	sessionVar: "PI_SESSION_ID", acp: "acp --yolo",
	delegate: Step{Tool: "task", Args: `{"context": "a test", "tasks": [{"task": "go", "solutionSpace": "any"}]}`},
	setUp: func(s *session) {
		s.write("~/.omp/agent/config.yml", "modelRoles: {default: mock/mock-two, task: mock/mock-two}\n")
		s.write("~/.omp/agent/models.yml", `{"providers": {"mock": {"baseUrl": "`+s.url+`/v1", "api": "openai-completions", "apiKey": "dummy",
			"models": [{"id": "mock-one"}, {"id": "mock-two"}]}}}`)
	},
	rules: func(s *session) string {
		s.write("~/.omp/agent/config.yml", `tools: {approvalMode: always-ask}
bash: {patterns: [{match: may-allowed, approval: allow}, {match: may-denied, approval: deny}]}
`)
		return ""
	},
}

var letta = &harness{
	id: "letta", vendor: "letta", program: "letta --backend local", models: mocks, provider: "openai-compatible/",
	vars: "DISABLE_AUTOUPDATER=1 LETTA_CODE_TELEM=0", turn: "--new-agent -p go", allowAll: "--yolo",
	sessionVar: "LETTA_CONVERSATION_ID",
	delegate:   Step{Tool: "Agent", Args: `{"prompt": "go", "description": "a test", "model": "openai-compatible/mock-two", "fork_context": false}`},
	setUp: func(s *session) {
		s.sh(s.prefix + " connect openai-compatible --base-url " + s.url + "/v1 --api-key dummy </dev/null")
	},
}

var openClaw = &harness{
	id: "openclaw", vendor: "openclaw", program: "openclaw", models: mocks, provider: "mock/",
	vars: "OPENCLAW_NO_AUTO_UPDATE=1", turn: "agent --local --agent main --message go",
	setUp: func(s *session) {
		s.write("~/.openclaw/openclaw.json", `{"update": {"checkOnStart": false},
			"models": {"providers": {"mock": {"baseUrl": "`+s.url+`/v1", "api": "openai-completions", "apiKey": "dummy",
				"models": [`+perModel(`{"id": "MODEL", "name": "MODEL"}`, ",")+`]}}},
			"agents": {"defaults": {"model": {"primary": "mock/mock-two"}, "workspace": "`+s.project+`", "skipBootstrap": true}}}`)
	},
	rules: func(s *session) string {
		const file = "~/.openclaw/openclaw.json"
		s.write(file, `{"tools": {"exec": {"security": "allowlist", "ask": "off"}}, `+testkit.Read(s, s.path(file))[1:])
		s.sh(s.prefix + " approvals allowlist add --agent main " + s.bin("may-allowed"))
		return ""
	},
}

var crush = &harness{
	id: "crush", vendor: "charm", program: "crush", models: mocks, provider: "mock/",
	vars: "CRUSH_DISABLE_METRICS=1 CRUSH_DISABLE_PROVIDER_AUTO_UPDATE=1", turn: "run -q go",
	setUp: func(s *session) {
		s.write("~/.config/crush/crush.json", `{"providers": {"mock": {"type": "openai-compat", "base_url": "`+s.url+`/v1", "api_key": "dummy",
				"models": [`+perModel(`{"id": "MODEL", "name": "MODEL", "context_window": 200000, "default_max_tokens": 4096}`, ",")+`]}},
			"models": {"large": {"provider": "mock", "model": "mock-two"}, "small": {"provider": "mock", "model": "mock-two"}}}`)
	},
}

var continueCLI = &harness{
	id: "continue", vendor: "continue", program: "cn", models: mocks,
	vars: "CONTINUE_METRICS_ENABLED=0", turn: "--config ~/.continue/config.yaml -p go", allowAll: "--auto",
	setUp: func(s *session) {
		s.write("~/.continue/config.yaml", fmt.Sprintf(`{name: mock, version: 1.0.0, schema: v1, models: [{name: mock-two, model: mock-two,
  provider: openai, apiBase: "%s/v1", apiKey: dummy, roles: [chat], capabilities: [tool_use]}]}`, s.url))
	},
}

var nanocoder = &harness{
	id: "nanocoder", vendor: "nano-collective", program: "nanocoder", models: mocks,
	vars: "NO_UPDATE_NOTIFIER=1", turn: "--trust-directory run go", allowAll: "--mode yolo",
	setUp: func(s *session) {
		s.write("~/.config/nanocoder/agents.config.json", `{"nanocoder": {"providers": [{"name": "mock", "baseUrl": "`+s.url+`/v1",
			"apiKey": "dummy", "models": ["mock-two", "mock-one"]}]}}`)
	},
}

var grokCLI = &harness{
	id: "grok-cli", vendor: "superagent", program: "grok", models: mocks,
	vars: "GROK_API_KEY=dummy GROK_BASE_URL=URL/v1 GROK_MODEL=mock-two", turn: "-p go",
	setUp: func(s *session) { s.link("grok", "@vibe-kit/grok-cli/dist/index.js") },
}
