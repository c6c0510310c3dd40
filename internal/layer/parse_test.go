package layer

import (
	"maps"
	"reflect"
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
	clean, err := Parse("f", []byte(text), registry.Builtin())
	testkit.Check(t, err)
	own := clean.Harness["claude-code"]
	if !maps.Equal(clean.Env, map[string]string{"A": "3.10", "B": "1000", "C": "true", "D": "-1.50e3", "E": "two\nlines"}) ||
		!maps.Equal(own.Env, map[string]string{"A": "3.1", "F": "2.50"}) || own.Override["G"] != "0.10" {
		t.Errorf("got %+v", clean)
	}
	saved, err := Parse("f", []byte("\ufeff\r\n"+strings.ReplaceAll(text, "\n", "\r\n")), registry.Builtin())
	if err != nil || !reflect.DeepEqual(saved.Table, clean.Table) || !reflect.DeepEqual(saved.Harness, clean.Harness) {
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
		"unset = ['A-*']":                         {"f:1: unset: bad pattern", "AWS_*"},
		"keep = ['SECRET?']":                      {"f:1: keep: bad pattern", "AWS_*"},
		"env.'A*' = 'SECRET'":                     {"f:1: env.A*: bad variable name: only unset and keep take patterns", ""},
		"[env]\nkeep = ['SECRET']":                {"f:2: keep is inside [env]", "move it above"},
		"\nharness.claude.dotenv = ['$SECRET']":   {"f:2: harness.claude.dotenv: a name follows $", "${NAME}"},
		"path = 'SECRET'":                         {"f:1: path: the value has the wrong type", "a list"},
		"env = 'SECRET'":                          {"f:1: env must be a table", "[env]"},
		"unset = ['A=SECRET']":                    {"f:1: unset: bad variable name", ""},
		"\xff\xfeA\x00":                           {"f: not UTF-8", "save it as UTF-8"},
	} {
		_, err := Parse("f", []byte(text), registry.Builtin())
		if err == nil || !strings.Contains(err.Error(), want[0]) || !strings.Contains(fault.Hint(err), want[1]) || strings.Contains(err.Error()+fault.Hint(err), "SECRET") {
			t.Errorf("%q: got %v (%s), want %q", text, err, fault.Hint(err), want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("path=['a']\n[env]\nA=1.5\n[harness.pi]\nenv={B='${A}'}")
	f.Fuzz(func(t *testing.T, text string) {
		salvage([]byte(text))
		if _, err := Parse("f", []byte(text), registry.Builtin()); err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Errorf("no file is named: %v", err)
		}
	})
}
