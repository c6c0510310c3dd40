package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	var check func([]*cli.Command)
	check = func(commands []*cli.Command) {
		for _, c := range commands {
			if _, example, _ := strings.Cut(c.Description, "Examples:"); !strings.Contains(example, " "+c.Name) {
				t.Errorf("%s has none", c.Name)
			}
			check(c.Subcommands)
		}
	}
	check(Commands().Subcommands)
}

func TestBatchCommandLine(t *testing.T) {
	got, _ := batchCommandLine(`C:\a b\x.cmd`, []string{`a"&calc`, `%PATH%`, `dir\`, `\"`, ""})
	if want := `cmd.exe /e:on /v:off /d /s /c ""C:\a b\x.cmd" "a""&calc" "%%cd:~,%PATH%%cd:~,%" "dir\\" "\\""" """`; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	if _, err := batchCommandLine("x.cmd", []string{"a\nb"}); err == nil {
		t.Error("a second line would have run as a command")
	}
}

func TestCutFlag(t *testing.T) {
	for line, want := range map[string]string{"a --f v b": "v", "a --f=v b": "v", "a b": ""} {
		if rest, value := cutFlag(strings.Fields(line), "--f"); value != want || !slices.Equal(rest, []string{"a", "b"}) {
			t.Errorf("%s: got %q, %q", line, rest, value)
		}
	}
}

func TestPrintable(t *testing.T) {
	if got := printable("é\x1b[2K\r\u202ea\n"); got != `é\x1b[2K\r\u202ea`+"\n" {
		t.Errorf("got %q", got)
	}
}
