package adapters

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
	"github.com/agentid/agentid/registry"
)

func FuzzFiles(f *testing.F) {
	f.Add("[harness.x]\nstrong=[{type='not',conditions=[{type='no_tty'}]}]\nmodel.live=['A']")
	f.Add(`{"version":1,"agents":[{"name":"x","match":{"type":"allOf","conditions":[]}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		l := loader{Builder: registry.Builtin().Builder()}
		for _, err := range []error{l.amendFromTOML("f", text), l.amendFromRules("f", text)} {
			if err != nil && !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("no file is named: %v", err)
			}
		}
	})
}

func load(t *testing.T, files ...string) (*registry.Registry, []error) {
	home := testkit.Dir(t)
	for i, text := range files {
		testkit.Write(t, filepath.Join(home, ".agents", "adapters", fmt.Sprintf("%04d.toml", i)), text)
	}
	return Load(testkit.Home(home))
}

func TestFilesApplyInOrder(t *testing.T) {
	r, broken := load(t,
		"[harness.one]\nname = 'One'\naliases = ['first']",
		"[harness.two]\nname = 'Two'\n[harness.three]\nname = 'Three'\naliases = ['first']", // the alias is taken
		"[harness.four]\nname = 'Four'\naliases = ['first']\nfork_of = ['one']\n[harness.one]\naliases = []",
		"[harness.FIRST]\nvendor = 'acme'",
	)
	all := r.Adapters()
	if len(broken) != 1 || !strings.Contains(broken[0].Error(), `0001.toml:5: `) || len(all) != len(registry.Builtin().Adapters())+2 {
		t.Fatalf("got %d adapters, and %v", len(all), broken)
	}
	if all[0].ID != "four" || all[0].Vendor != "acme" || all[1].Name != "One" {
		t.Errorf("got %+v", all[:2])
	}
}

func TestLimitsOnAllTheFiles(t *testing.T) {
	var many []string
	for i := range 11 {
		var b strings.Builder
		for j := range 1000 {
			fmt.Fprintf(&b, "[harness.bot-%d-%d]\nname = 'Bot'\n", i, j)
		}
		many = append(many, b.String())
	}
	large := slices.Repeat([]string{strings.Repeat("#", 1<<20)}, 5)
	for want, files := range map[string][]string{"limit of 10000 harnesses": many, "limit of 4 MiB": large} {
		if _, broken := load(t, files...); len(broken) != 1 || !strings.Contains(broken[0].Error(), want) {
			t.Errorf("got %v, want %s", broken, want)
		}
	}
}
