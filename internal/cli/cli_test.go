package cli

import (
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func([]*cli.Command)
	check = func(commands []*cli.Command) {
		for _, c := range commands {
			if _, example, _ := strings.Cut(c.Description, "Examples:"); !c.Hidden && !strings.Contains(example, " "+c.Name) {
				t.Errorf("%s has none", c.Name)
			}
			check(c.Subcommands)
		}
	}
	check(App().Commands)
}

func TestPrintable(t *testing.T) {
	if got := printable("é\x1b[2K\r\u202ea\n"); got != `é\x1b[2K\r\u202ea`+"\n" {
		t.Errorf("got %q", got)
	}
}
