package registry_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
	"github.com/agentid/agentid/registry"
)

type detectionCase struct {
	Name     string
	Env      map[string]string
	Want     string
	Terminal bool
}

func readCases(t testing.TB) (cases []detectionCase) {
	testkit.Check(t, json.Unmarshal([]byte(testkit.Read(t, "../testdata/cases/detection.json")), &cases))
	return cases
}

func answer(d registry.Detection) string {
	if d.Agent && d.Harness == "" {
		return "unknown"
	}
	return d.Harness
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		host := registry.Host{Lookup: testkit.Lookup(c.Env), NoTerminal: !c.Terminal}
		if got := answer(registry.Builtin().Detect(host)); got != c.Want {
			t.Errorf("%s: got %q, want %q", c.Name, got, c.Want)
		}
		if got := answer(registry.Detect(host.Lookup)); got != c.Want {
			t.Errorf("%s, from the environment alone: got %q, want %q", c.Name, got, c.Want)
		}
	}
}

func TestVarsCoverEveryCase(t *testing.T) {
	vars := registry.Builtin().Vars()
	for _, c := range readCases(t) {
		maps.DeleteFunc(c.Env, func(name, _ string) bool { return slices.Contains(vars, name) })
		if d := registry.Builtin().Detect(registry.Host{Lookup: testkit.Lookup(c.Env), NoTerminal: true}); d.Agent {
			t.Errorf("%s: still %q", c.Name, d.Harness)
		}
	}
	for _, name := range []string{"HOME", "PATH", "USER", "ANTHROPIC_MODEL"} {
		if slices.Contains(vars, name) {
			t.Errorf("%s is listed", name)
		}
	}
}

type capture struct {
	Base, Added map[string]string
	Chain       []struct {
		PID  int
		Comm string
		Argv []string
	}
	Records   []capture
	Sandboxed *capture `json:"under_workspace_write_sandbox"`
}

func TestCaptures(t *testing.T) {
	files, _ := filepath.Glob("../testdata/cases/captures/*-tool.json")
	if len(files) != 9 {
		t.Fatalf("found %d captures", len(files))
	}
	for _, file := range files {
		var whole capture
		testkit.Check(t, json.Unmarshal([]byte(testkit.Read(t, file)), &whole))
		want, err := registry.Builtin().Find(strings.TrimSuffix(filepath.Base(file), "-tool.json"))
		testkit.Check(t, err)
		records := whole.Records
		if records == nil {
			records = []capture{whole}
		}
		if whole.Sandboxed != nil {
			records = append(records, *whole.Sandboxed)
		}
		for _, record := range records {
			env := map[string]string{}
			for _, part := range []map[string]string{whole.Base, whole.Added, record.Added} {
				maps.Copy(env, part)
			}
			host := registry.Host{Lookup: testkit.Lookup(env), NoTerminal: true}
			for _, p := range record.Chain {
				host.Ancestry.Processes = append(host.Ancestry.Processes, registry.Process{PID: p.PID, Name: p.Comm, Args: p.Argv})
			}
			d := registry.Builtin().Detect(host)
			if d.Harness != want.ID || d.Process == nil || !slices.Equal(d.Chain, []string{want.ID}) {
				t.Errorf("%s: got %+v", file, d)
			}
		}
	}
}

func BenchmarkDetect(b *testing.B) {
	for _, c := range readCases(b) {
		if c.Name == "plain-shell" || c.Name == "claude-code-current" || c.Name == "pi-in-claude" {
			lookup := testkit.Lookup(c.Env)
			b.Run(c.Name, func(b *testing.B) {
				for b.Loop() {
					registry.Detect(lookup)
				}
			})
		}
	}
}

func BenchmarkDetectWithLookupEnv(b *testing.B) {
	for _, name := range registry.Builtin().Vars() {
		b.Setenv(name, "")
	}
	b.Setenv("CODEX_THREAD_ID", "1")
	for b.Loop() {
		registry.Detect(os.LookupEnv)
	}
}

func BenchmarkReadOneProcess(b *testing.B) {
	for b.Loop() {
		registry.ReadAncestry(1)
	}
}
