package record

import (
	"slices"
	"testing"
)

// This record is in users' environments, so every release must read it.
func TestVersion1(t *testing.T) {
	r := Parse("1:-W2fAoU1D_g9wkuBGYLtW62XO3gatWQPZWpenOf0:OPTS.D_g9wkuB.2.3:setting:claude-code")
	if !r.Owns("AGENTS_MODEL", "x") || !r.Owns("AGENT", "claude-code") || !r.Has(Saw("claude-code", "")) || r.Owns("AGENTS_MODEL", "y") {
		t.Errorf("wrong facts: %+v", r)
	}
	if r.Harness != "claude-code" || r.ModelSource != "setting" || !slices.Equal(r.Origins, []Origin{{"OPTS", Mark([]byte("D_g9wkuB")), 2, 3}}) {
		t.Errorf("wrong fields: %+v", r)
	}
}

func TestUnreadableOwnsNothing(t *testing.T) {
	for _, s := range []string{"", "junk", "2:-W2fAoU1:::x", "1:-W2fAoU:::x", "1:-W2fAoU1:A.b.1.1::x", "1:-W2fAoU1:A.-W2fAoU1.-1.1::x", "1:-W2fAoU1:"} {
		if r := Parse(s); !r.Empty() || r.Harness != "" {
			t.Errorf("%q gave %+v", s, r)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add("1:-W2fAoU1:A.D_g9wkuB.2.3:hook:a:b", "A", "value")
	f.Fuzz(func(t *testing.T, text, name, value string) {
		r := Parse(text)
		again := Parse(r.Format([]Mark{Wrote(name, value), Added(value), Hid(name)}))
		if !again.Owns(name, value) || again.Owns(name, value+"x") || again.Harness != r.Harness || !slices.Equal(again.Origins, r.Origins) {
			t.Errorf("%+v became %+v", r, again)
		}
	})
}
