package hooks

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
)

func verdictOf(t *testing.T, m *Machine, name string) Verdict {
	t.Helper()
	all, err := m.Status()
	testkit.Check(t, err)
	i := slices.IndexFunc(all, func(h Health) bool { return h.Name == name })
	if i < 0 {
		t.Fatalf("%s is not among %v", name, all)
	}
	return all[i].Verdict
}

// machineWithProgram is a machine on which agentid can be run.
func machineWithProgram(t *testing.T, pairs ...string) (m *Machine, home string) {
	m, home = machine(t, pairs...)
	m.Program = filepath.Join(folderWith(t, "agentid"), "agentid.exe")
	return m, home
}

func TestOpenClawSettings(t *testing.T) {
	for settings, want := range map[string]Verdict{
		"{}\n": OK,
		"{\n  // mine\n  \"plugins\": {\"entries\": {\"other\": {}}}\n}\n": OK,
		`{"plugins": {"allow": ["agentid"]}}`:                              OK,
		`{"plugins": {"allow": ["other"]}}`:                                ToDo,
		`{"plugins": {"entries": {"agentid": {"enabled": false}}}}`:        ToDo,
		"{ written: 'as JSON5' }":                                          ToDo,
		`{"plugins": {"enabled": false}}`:                                  Broken,
		`{"plugins": {"deny": ["agentid"]}}`:                               Broken,
	} {
		m, home := machineWithProgram(t)
		file := filepath.Join(home, ".openclaw", "openclaw.json")
		testkit.Write(t, file, settings)
		install(t, m, "openclaw")
		if got := verdictOf(t, m, "openclaw"); got != want {
			t.Errorf("%s: got %q, want %q", settings, got, want)
		}
		uninstall(t, m, "openclaw")
		if got := testkit.Read(t, file); got != settings {
			t.Errorf("%s: the uninstall left %s", settings, got)
		}
	}
}

func TestWhenToLaunch(t *testing.T) {
	for _, c := range []struct {
		name, variable, file string
		want                 Verdict
	}{
		{name: "oh-my-pi", want: OK},
		{name: "oh-my-pi", variable: "OMP_PROFILE", want: UseLaunch},
		{name: "oh-my-pi", variable: "CLAUDE_CODE_SHELL_PREFIX", want: UseLaunch},
		{name: "openclaw", file: ".agents/env.toml", want: UseLaunch},
		{name: "crush", want: UseLaunch},
		{name: "nanocoder", want: UseLaunch},
	} {
		m, home := machineWithProgram(t, c.variable, "x", "PATH", folderWith(t, "crush", "nanocoder"))
		if c.file != "" {
			testkit.Write(t, filepath.Join(home, c.file), "unset = ['TOKEN']\n")
		}
		install(t, m, c.name)
		if got := verdictOf(t, m, c.name); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
