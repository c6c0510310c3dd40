package cli

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/fault"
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
	if len(args) == 1 {
		if err := a.enter(args[0]); err != nil {
			return fault.In(args[0], err)
		}
	}
	if a.store.Project() == "" {
		return fault.At(a.dir, 0, "no project with a .agents folder here or above").Try("your own ~/.agents needs no approval")
	}
	if c.Bool("revoke") {
		paths, err := a.store.Revoke()
		for _, path := range paths {
			a.printf("revoked %s\n", path)
		}
		if len(paths) == 0 && err == nil {
			a.printf("nothing was trusted in %s\n", a.store.Project())
		}
		return err
	}

	// An agent that reads the hint on a skipped layer would follow it.
	if d := a.registry().Detect(a.host(toDriver)); d.Agent {
		return fault.New("only a person may approve files, and %s is driving", cmp.Or(d.Harness, "an agent")).
			Try("ask the user to run it in a terminal of their own")
	}
	requests, err := a.store.Requests(a.registry())
	if len(requests) == 0 && err == nil {
		a.printf("nothing needs approval in %s\n", a.store.Project())
	}
	for _, r := range requests {
		if err := a.store.Approve(r); err != nil {
			return err
		}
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
