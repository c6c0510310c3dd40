package cli

import (
	"strings"
	"testing"
)

func TestDiffShowsOnlyWhatChanged(t *testing.T) {
	long := strings.Repeat("K=secret\n", 200000)
	for _, c := range []struct{ file, before, after, want string }{
		{"rc", "", "new\n", "@@ -0,0 +1,1 @@\n+new\n"},
		{"rc", "KEY=secret", "top\nKEY=secret\nend\n", "@@ -0,0 +1,1 @@\n+top\n@@ -1,0 +3,1 @@\n+end\n"},
		{"rc", "KEY=secret\nours\n", "KEY=secret\n", "@@ -2,1 +1,0 @@\n-ours\n"},
		{"rc", "K=secret\nK=secret\n", "top\nK=secret\nK=secret\nend\n", "@@ -1,2 +1,4 @@\n-…\n-…\n+top\n+…\n+…\n+end\n"},
		{"rc", long + "end\n" + long, long + "ours\nend\n" + long, "@@ -200000,0 +200001,1 @@\n+ours\n"},
		{"rc", long, "top\n" + long + "end\n", "(not shown: the changes are spread over more than 1 MiB)\n"},
		{"a.toml", `set={K="secret"}`, `set={K="secret", A="ours"}`, "@@ -1,1 +1,1 @@\n" + `-…{…"…"}` + "\n" + `+…{…"…", A="ours"}` + "\n"},
		{
			"a.json", `{"key": "secret"}`, `{"key": "secret", "hook": "ours"}`,
			"@@ -1,1 +1,1 @@\n" + `-{"key": "…"}` + "\n" + `+{"key": "…", "hook": "ours"}` + "\n",
		},
		{
			"a.json", `{"key": "secret"} // secret`, `{"key": "secret", "hook": "ours"} // secret`,
			"@@ -1,1 +1,1 @@\n" + `-{"key": "…"} … …` + "\n" + `+{"key": "…", "hook": "ours"} … …` + "\n",
		},
		{
			"a.json", `/* "secret */ "a": 4242`, `/* "secret */ "a": 4242,`,
			"@@ -1,1 +1,1 @@\n" + `-… "… … "a": …` + "\n" + `+… "… … "a": …,` + "\n",
		},
	} {
		got, want := discreetDiff(c.file, c.before, "b", c.after), "--- "+c.file+"\n+++ b\n"+c.want
		if got != want || strings.Contains(got, "secret") || strings.Contains(got, "4242") {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	}
}
