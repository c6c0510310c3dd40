package launch

import (
	"slices"
	"strings"
	"testing"
)

func TestCutFlag(t *testing.T) {
	for line, want := range map[string]string{"a --f v b": "v", "a --f=v b": "v", "a b": ""} {
		if rest, value := cutFlag(strings.Fields(line), "--f"); value != want || !slices.Equal(rest, []string{"a", "b"}) {
			t.Errorf("%s: got %q, %q", line, rest, value)
		}
	}
}
