package instructions

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/testkit"
	"github.com/agentid/agentid/registry"
)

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
		sources, skipped := For(project.Place{Lookup: testkit.Home(home), Dir: filepath.Join(home, "p", "docs")}, &a)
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
