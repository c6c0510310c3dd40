package cli

import (
	"cmp"
	"os"
	"strings"

	"github.com/alessio/shellescape"
	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/launch"
	"github.com/agentid/agentid/internal/program"
)

func (a *app) launchCommand() *cli.Command {
	return &cli.Command{
		Name:      "launch",
		Usage:     "start a harness, stamped as itself and with its layers",
		UsageText: "agentid launch [--dry-run] [NAME] [-- ARG...]",
		Description: about("Nothing of any outer harness reaches it. It is given the context too, if it has\na flag for that and no hook will deliver it. If neither can, launch says so.",
			"agentid launch codex",
			"agentid launch claude -- --model opus"),
		Flags:  []cli.Flag{boolFlag("dry-run", "print the command and the names of what would change")},
		Action: a.launch,
	}
}

const ownArguments = `put the harness's own arguments after "--"`

func (a *app) launch(c *cli.Context) error {
	if c.NArg() > 1 {
		return usage("unexpected argument %q", c.Args().Get(1)).Try(ownArguments)
	}
	adapter, err := a.target(c.Args().First(), c.NArg() == 1, "agentid launch NAME")
	if err != nil {
		return err
	}
	plan, err := launch.Prepare(&adapter, a.request(), a.rest, c.Bool("dry-run"))
	a.notice(plan.Notes...)
	if err := cmp.Or(a.checkBeforeStart(&plan.Result), err); err != nil {
		return err
	}
	if !c.Bool("dry-run") {
		a.status, err = program.Replace(plan.Path, append([]string{adapter.Command}, plan.Args...), plan.Apply(os.Environ()))
		return err
	}
	var set, unset []string
	for _, change := range plan.Changes {
		if change.Unset {
			unset = append(unset, change.Name)
		} else {
			set = append(set, change.Name)
		}
	}
	a.printf("run    %s\nset    %s\n", printable(shellescape.QuoteCommand(append([]string{plan.Path}, plan.Args...))), strings.Join(set, " "))
	if len(unset) > 0 {
		a.printf("unset  %s\n", strings.Join(unset, " "))
	}
	return nil
}
