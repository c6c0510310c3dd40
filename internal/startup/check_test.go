//go:build unix

package startup

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

type detectionCase struct {
	Env      map[string]string
	Terminal bool
}

const awkward = `it's "$a" *b* \ é`

// userAdapter has each type of condition, and text that must stay text.
func userAdapter(file string) registry.Adapter {
	type c = registry.Condition
	group := func(kind registry.ConditionType, parts ...c) c { return c{Type: kind, Conditions: parts} }
	return registry.Adapter{ID: "my-bot", Aliases: []string{"my_robot"}, Strong: []c{
		{Type: registry.EnvSet, Name: "BOT_SET"},
		{Type: registry.EnvValue, Name: "BOT_VALUE", Value: awkward},
		{Type: registry.EnvMatches, Name: "BOT_PATH", Pattern: `\.bot/\*`},
		group(registry.AllOf, c{Type: registry.EnvTrue, Name: "BOT_A"}, group(registry.Not, c{Type: registry.EnvSet, Name: "BOT_B"})),
		group(registry.AllOf, c{Type: registry.FileExists, Path: file}, c{Type: registry.EnvTrue, Name: "BOT_FILE"}),
		group(registry.AllOf, c{Type: registry.NoTTY},
			group(registry.AnyOf, c{Type: registry.Ancestor, Name: "bot"}, c{Type: registry.EnvTrue, Name: "BOT_C"})),
		{Type: registry.EnvTrue, Name: "BOT-NO-SHELL-CAN-NAME"},
	}}
}

// detectionCases returns the project's cases, one for each condition of each
// adapter, and some spellings.
func detectionCases(t *testing.T, adapters []registry.Adapter) (cases []detectionCase) {
	testkit.Check(t, json.Unmarshal([]byte(testkit.Read(t, "../../testdata/cases/detection.json")), &cases))
	for _, a := range adapters {
		for _, condition := range slices.Concat(a.Strong, a.Weak) {
			env := map[string]string{}
			for leaf := range condition.Variables() {
				env[leaf.Name] = map[registry.ConditionType]string{
					registry.EnvValue: leaf.Value, registry.EnvMatches: strings.ReplaceAll(leaf.Pattern, `\`, ""),
					registry.EnvSet: "0", registry.EnvTrue: "1",
				}[leaf.Type]
			}
			// A shell cannot see ancestors, bash drops PS1, and the tests need HOME.
			if strings.Contains(condition.String(), "process ") || env["PS1"]+env["HOME"]+env["BOT-NO-SHELL-CAN-NAME"] != "" {
				continue
			}
			cases = append(cases, detectionCase{env, true})
			if condition.Type == registry.AllOf {
				cases = append(cases, detectionCase{env, false})
			}
		}
	}
	for _, pairs := range []string{
		"AGENT=amp", "AGENT=Gemini_CLI@1.2", "AGENT= codex ", "AGENT=TRUE", "AGENT=yes", "AGENT=Jenkins", "AGENT=pi-runner-2", "AGENT=*",
		"AGENT=/opt/agent.jar", "AGENT=MY-ROBOT", "AGENTS_HARNESS=Codex", "AGENTS_HARNESS=mine", "AGENTS_HARNESS=1", "AI_AGENT=Off",
		"GEMINI_CLI=No", "GEMINI_CLI= ", "BOT_VALUE=it's", "BOT_PATH=xbot/a", "BOT_A=1,BOT_B=1", "BOT_C=1", "EDITOR=vi",
		"TERM_PROGRAM=zed,GIT_PAGER=cat",
	} {
		env := map[string]string{}
		for pair := range strings.SplitSeq(pairs, ",") {
			name, value, _ := strings.Cut(pair, "=")
			env[name] = value
		}
		cases = append(cases, detectionCase{env, false})
	}
	return cases
}

func TestQuickCheckAgreesWithDetect(t *testing.T) {
	eachShell(t, "bash dash zsh fish pwsh", func(h *home, shell string) {
		const file = "it's [a] $file"
		h.write(file, "")
		known, err := registry.Builtin().With(userAdapter(h.path(file)))
		testkit.Check(h, err)
		h.route.Registry = known
		cases := detectionCases(h.T, known.Adapters())
		asked := h.askEach
		if shell == "pwsh" {
			asked = h.askPowerShell
		}
		for i, got := range asked(shell, cases) {
			host := registry.Host{
				Lookup: testkit.Lookup(cases[i].Env), NoTerminal: !cases[i].Terminal,
				Exists: func(path string) bool { return path == h.path(file) },
			}
			if want := known.Detect(host).Agent; got != want {
				h.Errorf("%+v: ran agentid: %v, want %v", cases[i], got, want)
			}
		}
	})
}

// askEach starts a shell for each case, and reports whether it ran agentid. Any
// terminal is on standard error alone.
func (h *home) askEach(shell string, cases []detectionCase) (ran []bool) {
	bashEnv, terminal := h.install(), h.terminal()
	argv := map[string][]string{
		"bash": {bashEnv, "bash", "-uc", ":"},
		"dash": {"dash", "-uc", ". ./.profile"},
		"zsh":  {"zsh", "-uc", ":"},
		"fish": {"fish", "--no-config", fishScript},
	}[shell]
	for _, c := range cases {
		cmd := h.command(argv...)
		for name, value := range c.Env {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
		if c.Terminal {
			cmd.Stderr = terminal
		}
		if text := output(cmd); text != "" {
			h.Errorf("%+v: %s", c, text)
		}
		ran = append(ran, h.runs() > 0)
	}
	return ran
}

// askPowerShell is askEach in two processes, since each is slow to start.
func (h *home) askPowerShell(shell string, cases []detectionCase) (ran []bool) {
	h.install()
	dialect, _ := shells.Find("powershell")
	ran = make([]bool, len(cases))
	for _, terminal := range []bool{false, true} {
		var script strings.Builder
		for i, c := range cases {
			if c.Terminal != terminal {
				continue
			}
			names := slices.Concat(slices.Sorted(maps.Keys(c.Env)), []string{"AGENTS_HARNESS", "AGENT", "AGENTID_SHELL", "AGENTID_STAMP"})
			var set, unset []shells.Change
			for _, name := range names {
				if value, ok := c.Env[name]; ok {
					set = append(set, shells.Change{Name: name, Value: value})
				}
				unset = append(unset, shells.Change{Name: name, Unset: true})
			}
			before, err := dialect.Format(set)
			testkit.Check(h, err)
			after, err := dialect.Format(unset)
			testkit.Check(h, err)
			fmt.Fprintf(&script, "%s& %s\nif ($env:AGENTID_STAMP) { '<%d>' }\n%s", before, h.route.file(EnvPS1).PowerShell(), i, after)
		}
		h.write("cases.ps1", "Set-StrictMode -Version Latest\n"+script.String())
		cmd := h.command(shell, "-NoProfile", "-File", "cases.ps1")
		if terminal {
			cmd.Stderr = h.terminal()
		}
		for line := range strings.Lines(output(cmd)) {
			var i int
			if _, err := fmt.Sscanf(line, "<%d>", &i); err != nil {
				h.Fatal(line)
			}
			ran[i] = true
		}
	}
	return ran
}

func TestSees(t *testing.T) {
	for name, want := range map[string]bool{"codex": true, "zed": true, "devin": true, "aider": false, "v0": false} {
		adapter, err := registry.Builtin().Find(name)
		testkit.Check(t, err)
		if Sees(adapter) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
