// Command manual writes the manual page and the completion scripts for a release.
//
//	go run ./internal/manual DIR
package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
	urfave "github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual DIR")
	}
	var page bytes.Buffer
	z := gzip.NewWriter(&page)
	_, err := z.Write(md2man.Render([]byte(markdown(cli.App()))))
	check(err)
	check(z.Close())
	write("man/agentid.1.gz", page.Bytes())
	for shell, name := range map[string]string{"bash": "agentid.bash", "zsh": "_agentid", "fish": "agentid.fish", "powershell": "agentid.ps1"} {
		script, err := cli.Completion(shell)
		check(err)
		write("completions/"+name, script)
	}
}

// markdown stands in for urfave/cli's own ToMan, which leaves out the examples.
func markdown(app *urfave.App) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# AGENTID 1\n\n# NAME\n\nagentid - %s\n\n# SYNOPSIS\n\n**agentid** *COMMAND* [*FLAG*...]\n\n", app.Usage)
	fmt.Fprintf(&b, "# DESCRIPTION\n\n%s\n\n# COMMANDS\n\n", app.Description)
	describe(&b, "agentid", app.Commands)
	b.WriteString(`# EXIT STATUS

0 for success, 1 for a failure, and 2 for a usage error.

# FILES

*~/.agents*
: Your layer, adapters, context and skills. AGENTS_HOME moves it.

*~/.local/state/agentid*
: Approvals, the sessions' models, and what an uninstall must undo. XDG_STATE_HOME moves it.

*~/.local/share/agentid*
: The scripts that the shells' start-up files read. XDG_DATA_HOME moves it.
`)
	return b.String()
}

func describe(b *strings.Builder, parent string, commands []*urfave.Command) {
	for _, c := range commands {
		name := parent + " " + c.Name
		if c.Hidden || len(c.Subcommands) > 0 {
			describe(b, name, c.Subcommands)
			continue
		}
		fmt.Fprintf(b, "## %s\n\n`%s`\n\n%s%s. %s\n\n", name, c.UsageText, strings.ToUpper(c.Usage[:1]), c.Usage[1:], c.Description)
		for _, flag := range c.VisibleFlags() {
			flag, usage, _ := strings.Cut(flag.String(), "\t")
			fmt.Fprintf(b, "`%s`\n: %s\n\n", flag, usage)
		}
	}
}

func write(name string, data []byte) {
	path := filepath.Join(os.Args[1], name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, data, 0o644))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
