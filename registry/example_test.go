package registry_test

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/agentid/agentid/registry"
)

// lookup stands for os.LookupEnv.
func lookup(name string) (string, bool) {
	value, ok := map[string]string{"CLAUDE_CODE_SESSION_ID": "1", "CODEX_THREAD_ID": "2"}[name]
	return value, ok
}

func ExampleDetect() {
	if d := registry.Detect(lookup); d.Agent {
		fmt.Println(d.Harness, d.Vendor)
	}
	// Output: codex openai
}

// With ancestry, the innermost of two harnesses wins. A program would pass
// registry.ReadAncestry(os.Getppid()).
func ExampleRegistry_Detect() {
	d := registry.Builtin().Detect(registry.Host{
		Lookup:   lookup,
		Ancestry: registry.Ancestry{Processes: []registry.Process{{Name: "claude"}, {Name: "codex"}}},
	})
	fmt.Println(d.Chain)
	// Output: [claude-code codex]
}

func ExampleAdapter_SkillsPath() {
	claude, _ := registry.Builtin().Find("claude")
	path, _ := claude.SkillsPath(registry.ScopeProject, lookup)
	_, err := claude.SkillsPath("global", lookup)
	fmt.Println(filepath.ToSlash(path), errors.Is(err, registry.ErrUnsupportedScope))
	// Output: .claude/skills true
}
