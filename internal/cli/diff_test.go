package cli

import "testing"

func TestDiffShowsOnlyWhatChanged(t *testing.T) {
	for _, c := range [][3]string{
		{"", "new\n", "@@ -0,0 +1,1 @@\n+new\n"},
		{"KEY=secret", "top\nKEY=secret\nend\n", "@@ -0,0 +1,1 @@\n+top\n@@ -1,0 +3,1 @@\n+end\n"},
		{"KEY=secret\nours\n", "KEY=secret\n", "@@ -2,1 +1,0 @@\n-ours\n"},
		{
			`{"key": "secret"} // secret`, `{"key": "secret", "hook": "ours"} // secret`,
			"@@ -1,1 +1,1 @@\n" + `-{"key": …} …` + "\n" + `+{"key": …, "hook": "ours"} …` + "\n",
		},
	} {
		if got, want := discreetDiff("a", c[0], "b", c[1]), "--- a\n+++ b\n"+c[2]; got != want {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	}
}
