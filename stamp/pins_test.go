package stamp_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/layer"
	"github.com/agentid/agentid/internal/testkit"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/stamp"
)

// play follows a story. A step is "NAME=value", "-NAME", "under PROCESS" for a
// new parent, "tmux" for a terminal far from them all, or "env" with its flags.
func play(t *testing.T, story string) (stamp.Env, stamp.Result) {
	t.Helper()
	req := stamp.Request{Env: stamp.Env{}, NoTerminal: true}
	var result stamp.Result
	for step := range strings.SplitSeq(story, ", ") {
		words := strings.Fields(step)
		switch name, value, assigns := strings.Cut(step, "="); {
		case assigns:
			req.Env[name] = value
		case step[0] == '-':
			delete(req.Env, step[1:])
		case step == "tmux":
			req.NoTerminal, req.Ancestry = false, registry.Ancestry{Processes: []registry.Process{{Name: "tmux"}}, Complete: true}
		case words[0] == "under":
			req.Ancestry.Processes = slices.Insert(req.Ancestry.Processes, 0, registry.Process{Name: words[1], Args: words[1:]})
		default:
			once := req
			once.Force, once.Scrub = slices.Contains(words, "--force"), slices.Contains(words, "--scrub")
			if i := slices.Index(words, "--harness"); i >= 0 {
				once.Harness = words[i+1]
			}
			var err error
			result, err = stamp.Resolve(once)
			testkit.Check(t, err)
			req.Env = result.Env()
		}
	}
	return req.Env, result
}

func identity(env stamp.Env) string {
	var values []string
	for _, name := range []string{envvar.Harness, envvar.Vendor, envvar.Agent, envvar.Model} {
		value, set := env[name]
		if !set {
			value = "-"
		}
		values = append(values, value)
	}
	return strings.Join(values, " ")
}

func TestPins(t *testing.T) {
	const (
		stamped = "CLAUDECODE=1, CLAUDE_CODE_SESSION_ID=1, CLAUDE_PID=7, AI_AGENT=claude-code_2_agent, ANTHROPIC_MODEL=opus, env, "
		claude  = "claude-code anthropic claude-code "
		nobody  = "- - - -"
	)
	for _, c := range [][2]string{
		{"CLAUDECODE=1, env", claude + "-"},
		{"CLAUDECODE=1, AGENTS_MODEL=mine, env", claude + "mine"},
		{"CLAUDECODE=1, AGENT=1, env", "claude-code anthropic 1 -"},
		{"CLAUDECODE=1, AGENT=1, AGENTS_MODEL=mine, env --force", claude + "-"},
		{stamped + "ANTHROPIC_MODEL=haiku, env", claude + "haiku"},
		{stamped + "AGENTS_MODEL=mine, env, env", claude + "mine"},
		{stamped + "CODEX_THREAD_ID=1, env", "codex openai codex -"},
		{stamped + "env --harness pi", "pi - pi -"},
		{stamped + "env --harness pi, env, env", "pi - pi -"},
		{stamped + "tmux, env", nobody},

		{"AGENTS_MODEL=, CLAUDECODE=1, ANTHROPIC_MODEL=opus, env", claude + "opus"},
		{stamped + "-ANTHROPIC_MODEL, env", claude + "-"},
		{stamped + "AGENTID_STAMP=junk, CODEX_THREAD_ID=1, env", claude + "opus"},
		{stamped + "CODEX_THREAD_ID=1, env, env", "codex openai codex -"},
		{stamped + "CODEX_THREAD_ID=1, env, CLAUDE_CODE_SESSION_ID=2, env", claude + "opus"},
		{stamped + "env --harness pi, GEMINI_CLI=1, env", "gemini-cli google gemini-cli -"},
		{"AI_AGENT=mine, env --harness pi, env", "pi - pi -"},
		{"env --harness pi, AI_AGENT=mine, env", "mine - mine -"},
		{"env --harness pi, -AGENTS_HARNESS, env", nobody},
		{"AGENTS_HARNESS=gemini, CLAUDECODE=1, env", "gemini google gemini-cli -"},
		{"AGENTS_HARNESS=gemini, CLAUDECODE=1, env, env --force", claude + "-"},
		{"AGENTS_HARNESS=custom, CLAUDECODE=1, env", "custom anthropic claude-code -"},
		{"AGENT=1, env", "- - 1 -"},
		{"under codex -m o3 -- --model no, CODEX_CI=1, OPENAI_MODEL=old, env", "codex openai codex o3"},
		{"under qwen --model=a, QWEN_CODE=1, QWEN_CODE_MODEL=b, env", "qwen-code alibaba qwen-code b"},

		// Forwarded into a container, where neither markers nor sources are.
		{"PI_CODING_AGENT=1, PI_MODEL=m, env, -PI_CODING_AGENT, -PI_MODEL, env, env", "pi - pi m"},

		{stamped + "env --scrub, env", nobody},
		{"AGENT=build-7, AGENTS_MODEL=mine, AGENTS_HARNESS=pi, CLAUDECODE=1, env --scrub, env", "- - build-7 mine"},
		{"under aider, env, env --scrub, env, env", nobody},
		{"under cline, env --scrub, CLINE_ACTIVE=1, env", "cline cline cline -"},
		{"under claude --model outer, " + stamped + "-ANTHROPIC_MODEL, env --scrub --harness claude", claude + "-"},
	} {
		env, result := play(t, c[0])
		if got := identity(env); got != c[1] {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[1])
		}
		if !result.Agent && env[envvar.Stamp] != "" && !strings.Contains(c[0], "aider") {
			t.Errorf("%s: the record was left", c[0])
		}
	}
}

func TestScrubLeavesWhatIsTheUsers(t *testing.T) {
	const own = "PAGER=less, GIT_PAGER=cat, TERM_PROGRAM=zed, CURSOR_TRACE_ID=1, ANTHROPIC_MODEL=opus, CODEX_HOME=/c, AWS_EXECUTION_ENV=CloudShell"
	want, _ := play(t, own)
	got, _ := play(t, own+", CLAUDECODE=1, CLAUDE_PID=1, CODEX_VERSION=1, OPENCLAW_SHELL=exec, PI_MODEL=m, AI_AGENT=x, AGENT=1, env, env --scrub")
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// A generator makes environments and layers from few enough names that they collide.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) name() string { return g.pick("A", "B", "C", "D", "AGENT", "ANTHROPIC_MODEL") }

func (g generator) env() stamp.Env {
	env := stamp.Env{"PATH": dir("usr") + string(os.PathListSeparator) + dir("bin")}
	for range g.IntN(7) {
		name, value, _ := strings.Cut(g.pick(
			"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=s", "CODEX_THREAD_ID=t", "GEMINI_CLI=1", "KILO=1", "OPENCODE=1", "PI_CODING_AGENT=1",
			"PI_MODEL=live", "ANTHROPIC_MODEL=set", "AI_AGENT=claude", "AI_AGENT=mine", "AI_AGENT=1", "AGENT=1", "AGENT=amp", "AGENT=label",
			"AGENTS_HARNESS=codex", "AGENTS_HARNESS=other", "AGENTS_VENDOR=v", "AGENTS_MODEL=m", "AGENTS_MODEL=", "AGENTID_STAMP=1:junk",
			"AGENTS_SESSION=mine", "A=a", "B=b", "C=", "D=d",
		), "=")
		env[name] = value
	}
	return env
}

func dir(name string) string { return filepath.Join(os.TempDir(), name) }

func (g generator) layers() (layers []layer.Layer) {
	for range g.IntN(4) {
		t := layer.Table{Env: map[string]string{}, Override: map[string]string{}}
		for range g.IntN(4) {
			value := g.pick("", "x", "${AGENTS_MODEL}") + g.pick("", "${"+g.name()+"}", "${"+g.name()+":-none}")
			switch g.IntN(6) {
			case 0:
				t.Unset = append(t.Unset, g.pick("A", "B", "C", "ANTHROPIC_MODEL"))
			case 1:
				t.Path = append(t.Path, g.pick("tools", dir("bin"), dir("opt")))
			case 2:
				t.Override["PATH"] = "${PATH}" + string(os.PathListSeparator) + g.pick(dir("last"), dir("usr"))
			case 3:
				t.Override[g.pick("A", "B", "C", "D", "ANTHROPIC_MODEL")] = value
			default:
				t.Env[g.name()] = value
			}
		}
		layers = append(layers, layer.Layer{File: dir("env.toml"), Table: t})
	}
	return layers
}

func TestProperties(t *testing.T) {
	for seed := range uint64(20000) {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		layers := g.layers()
		req := stamp.Request{Env: g.env(), NoTerminal: g.IntN(2) == 0}
		if g.IntN(2) == 0 {
			req.Ancestry.Processes = []registry.Process{{Name: g.pick("claude", "codex", "aider", "bash")}}
		}
		flagged := g.IntN(5) == 0
		if flagged {
			req.Force, req.Harness = g.IntN(2) == 0, g.pick("", "pi", "claude")
		}
		apply := func(env stamp.Env) stamp.Env {
			req.Env = env
			result, err := stamp.ResolveWith(req, layers...)
			testkit.Check(t, err)
			return result.Env()
		}
		start := req.Env
		once := apply(start)
		fail := func(format string, args ...any) {
			t.Fatalf("seed %d: %s\nfrom   %v\nlayers %+v\nonce   %v", seed, fmt.Sprintf(format, args...), start, layers, once)
		}
		if twice := apply(once); !maps.Equal(once, twice) {
			fail("a second run gave %v (force: %v, harness: %q)", twice, req.Force, req.Harness)
		}
		for name, value := range start {
			asked := slices.ContainsFunc(layers, func(l layer.Layer) bool {
				_, overridden := l.Override[name]
				return overridden || slices.Contains(l.Unset, name)
			})
			if value != "" && once[name] != value && !asked && !flagged && name != "PATH" && name != envvar.Stamp {
				fail("the pin %s changed", name)
			}
		}
		if dirs := filepath.SplitList(once["PATH"]); len(dirs) != len(slices.Compact(slices.Sorted(slices.Values(dirs)))) {
			fail("PATH has an entry twice")
		}
	}
}

func TestSessionAndAIAgent(t *testing.T) {
	const codex = "CODEX_THREAD_ID=t, "
	for story, want := range map[string]string{
		codex + "env": "t codex",
		codex + "AGENTS_SESSION=mine, AI_AGENT=codex@1, env, env":    "mine codex@1",
		codex + "AGENTS_SESSION=mine, AI_AGENT=codex@1, env --force": "t codex",
		codex + "env, GEMINI_CLI=1, env":                             " gemini-cli",
		codex + "env, -CODEX_THREAD_ID, env":                         "t codex",
		codex + "env, tmux, env":                                     " ",
		codex + "env, env --scrub":                                   " ",
		"AI_AGENT=a\nb, GEMINI_CLI=1, env --force":                   " gemini-cli",
	} {
		env, _ := play(t, story)
		if got := env[envvar.Session] + " " + env[envvar.AIAgent]; got != want {
			t.Errorf("%s: got %q, want %q", story, got, want)
		}
	}
}
