package project

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
)

func TestStack(t *testing.T) {
	for name, c := range map[string]struct{ files, dir, want string }{
		"a monorepo":                 {"r/.git r/.agents/x r/a/b/.agents/x r/c/.agents/x", "r/a/b/src", "r r/a/b"},
		"above a repository":         {"w/.agents/x w/r/.git w/r/.agents/x", "w/r", "w/r"},
		"above one that has none":    {"w/.agents/x w/r/.git", "w/r", "w"},
		"a worktree in its checkout": {"r/.git r/.agents/x r/w/.git r/w/.agents/x", "r/w", "r/w"},
		"no repository":              {"a/.agents/x a/b/.agents/x", "a/b", "a/b"},
		"the user's own":             {".git .agents/x", "a", ""},
	} {
		home := t.TempDir()
		for file := range strings.FieldsSeq(c.files) {
			testkit.Write(t, filepath.Join(home, file), "")
		}
		var want []string
		for dir := range strings.FieldsSeq(c.want) {
			want = append(want, filepath.Join(home, dir))
		}
		if got := (Place{testkit.Home(home), filepath.Join(home, c.dir)}).Stack(); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
