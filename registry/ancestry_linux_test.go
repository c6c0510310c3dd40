package registry

import "testing"

func TestParseStatWithAwkwardName(t *testing.T) {
	p, parent, ok := parseStat([]byte("7 (a) S 9 (b) S 5 7 7 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 4242 0\n"))
	if !ok || p.Name != "a) S 9 (b" || parent != 5 || p.Start != 4242 {
		t.Errorf("got %+v, %d, %v", p, parent, ok)
	}
}
