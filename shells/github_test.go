package shells

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/agentid/agentid/internal/testkit"
)

// readGitHub reads a file by the rules of the Actions runner on Linux.
func readGitHub(t *testing.T, text string) map[string]string {
	env := map[string]string{}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for len(lines) > 0 {
		line := lines[0]
		lines = lines[1:]
		if name, value, ok := strings.Cut(line, "="); ok && !strings.Contains(name, "<<") {
			env[name] = value
			continue
		}
		name, delimiter, ok := strings.Cut(line, "<<")
		end := slices.Index(lines, delimiter)
		if !ok || end < 0 {
			t.Fatalf("the runner would refuse %q", line)
		}
		env[name], lines = strings.Join(lines[:end], "\n"), lines[end+1:]
	}
	return env
}

func TestGitHub(t *testing.T) {
	changes, want := []Change{{Name: "GONE", Unset: true}}, map[string]string{"GONE": ""}
	all := append(values(t), "'quoted'", "a<<b")

	// Each of these holds the whole statement for the one before, delimiter and all.
	for value := "a\nINJECTED=1"; len(value) < 2000; value = setInGitHub("INJECTED", value) + "\nINJECTED=1" {
		all = append(all, value)
	}
	for i, value := range all {
		if name := fmt.Sprint("V", i); utf8.ValidString(value) {
			changes, want[name] = append(changes, Change{Name: name, Value: value}), value
		}
	}
	text, err := github.Format(changes)
	testkit.Check(t, err)
	if got := readGitHub(t, text); !maps.Equal(got, want) {
		t.Errorf("the runner would read %d variables, and not the %d that were written", len(got), len(want))
	}
}
