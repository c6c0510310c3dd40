package cli

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/trust"
)

func (a *app) trustCommand() *cli.Command {
	return &cli.Command{
		Name:      "trust",
		Usage:     "approve a project's layers",
		UsageText: "agentid trust [--revoke] [DIR]",
		Description: about("Shows the files and approves them as they are; a changed file needs approval again.\nThis is a person's step, and is refused while an agent is driving.",
			"agentid trust",
			"agentid trust --revoke ~/src/project"),
		Flags:  []cli.Flag{boolFlag("revoke", "take the approvals back")},
		Action: a.trust,
	}
}

func (a *app) trust(c *cli.Context) error {
	args, err := a.arguments(c, 0, 1)
	if err != nil {
		return err
	}
	place := a.place()
	if len(args) == 1 {
		place, err = project.At(place.Lookup, args[0])
		if err != nil {
			return err
		}
	}
	if place.Nearest() == "" {
		return fault.At(place.Dir, 0, "no project with a .agents folder here or above").Try("your own ~/.agents needs no approval")
	}
	if c.Bool("revoke") {
		paths, err := trust.Revoke(place)
		for _, path := range paths {
			a.printf("revoked %s\n", path)
		}
		if len(paths) == 0 && err == nil {
			a.printf("nothing was trusted in %s\n", place.Nearest())
		}
		return err
	}

	// An agent that reads the hint on a skipped layer would follow it.
	if id := a.identity(); id.Agent {
		return fault.New("only a person may approve files, and %s is driving", cmp.Or(id.Harness, "an agent")).
			Try("ask the user to run it in a terminal of their own")
	}
	files, err := trust.Approve(place, a.registry())
	if len(files) == 0 && err == nil {
		a.printf("nothing needs approval in %s\n", place.Nearest())
	}
	for _, r := range files {
		a.printf("trusted %s\n", printable(r.Path))
		if r.Link != "" {
			r.Text = "a link to " + r.Link
		}
		for line := range strings.Lines(r.Text) {
			a.printf("%s\n", strings.TrimRight("    "+printable(line), " \n"))
		}
	}
	return err
}
