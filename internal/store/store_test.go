package store

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/testkit"
	"github.com/agentid/agentid/registry"
)

func TestLayerValues(t *testing.T) {
	const text = `# A = 1.0
[env]
A = 3.10 # B = 2.0
B = 1_000
C = true
"D" = -1.50e3
E = """
two
lines"""
[harness.claude]
env = { A = 3.1, F=2.50 }
override.G = 0.10
`
	clean, err := parseLayer("f", []byte(text), registry.Builtin())
	testkit.Check(t, err)
	own := clean.Harness["claude-code"]
	if !maps.Equal(clean.Env, map[string]string{"A": "3.10", "B": "1000", "C": "true", "D": "-1.50e3", "E": "two\nlines"}) ||
		!maps.Equal(own.Env, map[string]string{"A": "3.1", "F": "2.50"}) || own.Override["G"] != "0.10" {
		t.Errorf("got %+v", clean)
	}
	saved, err := parseLayer("f", []byte("\ufeff\r\n"+strings.ReplaceAll(text, "\n", "\r\n")), registry.Builtin())
	if err != nil || !reflect.DeepEqual(saved, clean) {
		t.Errorf("as Windows saves it: %+v, %v", saved, err)
	}
}

func TestLayerErrors(t *testing.T) {
	for text, want := range map[string][2]string{
		"[enw]\nA = 'SECRET'":                     {"f:1: unknown key enw", `did you mean "env"?`},
		"[ENV]\nA = 'SECRET'":                     {"f:1: unknown key ENV", `did you mean "env"?`},
		"\n[harness.codex.overide]\nA = 'SECRET'": {"f:2: unknown key harness.codex.overide", `"override"`},
		"\n[harness.cluade.env]\nA = 'SECRET'":    {`f:2: unknown harness "cluade"`, `"claude"`},
		"[harness.claude]\n[harness.claude-code]": {"f:2: claude and claude-code are the same", "keep one"},
		"[env]\nA = '${B}'\nB = '${A}SECRET'":     {"f:3: env.B: a cycle in expansion: A -> B -> A", "give one of them"},
		"[env]\n'MY-NAME' = 'SECRET'":             {"f:2: env.MY-NAME: bad variable name", "MY_SETTING"},
		"[env]\nA = 1\n[override]\nA = 'SECRET'":  {"f:4: override.A: set twice", "keep it in one"},
		"[env]\nA = 1\nA = 'SECRET'":              {"f:3: not valid TOML: a key or table is defined twice", "keep one"},
		"A=SECRET\n":                              {"f:1: not valid TOML: this looks like a line of a .env file", "under [env]"},
		"# c\nexport A='SECRET'\n":                {"f:2: not valid TOML: this looks like a line of a .env file", "under [env]"},
		"A='SECRET'\n":                            {"f:1: A is outside any table of variables", "put it under [env]"},
		"[harness.codex]\nA = 'SECRET'":           {"f:2: harness.codex.A is outside", "[harness.codex.env]"},
		"[env]\nA = 1\npath = ['SECRET']":         {"f:3: path is inside [env]", "move it above"},
		"[env]\nA = “SECRET”":                     {"f:2: not valid TOML: a value is missing or has no quotes", "straight quotes"},
		"[env]\nA = \"C:\\SECRET\"":               {"f:2: not valid TOML: a backslash", "single quotes"},
		"[env]\nA = \"SECRET\nB = 1":              {"f:2: not valid TOML: a string is not closed", "close it"},
		"[env]\nA = ['SECRET']":                   {"f:2: env.A: a value must be a string", ""},
		"[env]\nA\u00a0= 'SECRET'":                {"f:2: not valid TOML: an invisible character", "again"},
		"```toml\n[env]\n```":                     {"f:1: not valid TOML: this is a Markdown code fence", "delete"},
		"[env]\rA = 'SECRET'\r":                   {"f: its lines end in CR alone", "LF"},
		"path = 'SECRET'":                         {"f:1: path: the value has the wrong type", "a list"},
		"env = 'SECRET'":                          {"f:1: env must be a table", "[env]"},
		"unset = ['A=SECRET']":                    {"f:1: unset: bad variable name", ""},
		"\xff\xfeA\x00":                           {"f: not UTF-8", "save it as UTF-8"},
	} {
		_, err := parseLayer("f", []byte(text), registry.Builtin())
		if err == nil || !strings.Contains(err.Error(), want[0]) || !strings.Contains(fault.Hint(err), want[1]) || strings.Contains(err.Error()+fault.Hint(err), "SECRET") {
			t.Errorf("%q: got %v (%s), want %q", text, err, fault.Hint(err), want)
		}
	}
}

func FuzzFiles(f *testing.F) {
	f.Add("path=['a']\n[env]\nA=1.5\n[harness.pi]\nenv={B='${A}'}")
	f.Add("[harness.x]\nstrong=[{type='not',conditions=[{type='no_tty'}]}]\nmodel.live=['A']")
	f.Add(`{"version":1,"agents":[{"name":"x","match":{"type":"allOf","conditions":[]}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		_, errLayer := parseLayer("f", []byte(text), registry.Builtin())
		_, errTOML := amendFromTOML(registry.Builtin(), "f", text)
		_, errRules := amendFromRules(registry.Builtin(), "f", text)
		for _, err := range []error{errLayer, errTOML, errRules} {
			if err != nil && !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("no file is named: %v", err)
			}
		}
	})
}

// This approval is in users' state folders, so every release must honour it.
func TestApprovalVersion1(t *testing.T) {
	const path = "/p/.agents/env.toml"
	home := t.TempDir()
	testkit.Write(t, filepath.Join(home, ".local/state/agentid/trust/5e309e6c1a5245fca5ee72c8c7e14d99bd7293a6ad9a3cf73783513a8c7f14fa"),
		"1 6e600d66b8a916ec84e8f65ddad7010c7ed6513758d73a2c4a6f3c070566b8d8 "+path+"\n")
	s := Open(testkit.Home(home), "")
	if s.checkTrust(path, []byte("[env]\n")) != nil || s.checkTrust(path, []byte("[env] \n")) == nil || s.checkTrust("/q"+path, []byte("[env]\n")) == nil {
		t.Error("it approves something other than that path with that content")
	}
}

func TestContextLeavesOutWhatIsLoaded(t *testing.T) {
	for _, c := range []struct{ harness, file, text, want string }{
		{"claude", "p/CLAUDE.md", "See @.agents/AGENTS.md and @~/.agents/AGENTS.md", ""},
		{"claude", "p/CLAUDE.md", "@docs/my\\ notes.md\r\n", "user"},
		{"claude", "CLAUDE.md", "@p/.agents/AGENTS.md", "user"},
		{"claude", "p/AGENTS.md", "@.agents/AGENTS.md", "user"},
		{"claude", "p/CLAUDE.md", "`@.agents/AGENTS.md` me@.agents/AGENTS.md\n```\n@.agents/AGENTS.md\n```\n@CLAUDE.md", "user project"},
		{"codex", "p/AGENTS.md", "@.agents/AGENTS.md", "user project"},
		{"gemini", "p/GEMINI.md", "@.agents/AGENTS.md @../.agents/AGENTS.md", "user"},
		{"cline", "p/unused", "", "project"},
	} {
		home := testkit.Dir(t)
		for file, text := range map[string]string{
			".agents/AGENTS.md": "user", "p/.agents/AGENTS.md": "\ufeffproject\r\n", "p/docs/my notes.md": "@../.agents/AGENTS.md", c.file: c.text,
		} {
			testkit.Write(t, filepath.Join(home, file), text)
		}
		a, _ := registry.Builtin().Find(c.harness)
		sources, skipped := Open(testkit.Home(home), filepath.Join(home, "p", "docs")).Context(&a)
		if got := strings.Join(strings.Fields(Join(sources)), " "); got != c.want || skipped != nil {
			t.Errorf("%s, %q in %s: got %q, %v", c.harness, c.text, c.file, got, skipped)
		}
	}
}

func FuzzIncludes(f *testing.F) {
	f.Add("@a `@b` @c\\ d\n~~~\n@e\n~~~\n```\n@f")
	f.Fuzz(func(t *testing.T, text string) {
		found := slices.Collect(includes(text))
		if len(found) > strings.Count(text, "@") || slices.Contains(found, "") {
			t.Errorf("got %q", found)
		}
	})
}
