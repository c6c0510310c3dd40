package cli

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/adapters"
	"github.com/agentid/agentid/stamp"
)

func (a *app) detectCommand() *cli.Command {
	return &cli.Command{
		Name:      "detect",
		Usage:     "print the harness that is driving",
		UsageText: "agentid detect [--json | --explain | --quiet] [--rules FILE]",
		Description: about("Exits 1 if no agent is driving. For an agent with no name it prints nothing,\nand exits 0.",
			"agentid detect --explain",
			"if agentid detect --quiet; then echo agent; fi"),
		Flags: []cli.Flag{
			boolFlag("json", "print the model, the session and the evidence too, as JSON"),
			boolFlag("explain", "say what matched, what was ignored and what is pinned"),
			boolFlag("quiet", "print nothing; the exit status is the answer"),
			stringFlag("rules", "evaluate `FILE`, in detect-agent's agents.json format, and nothing else"),
		},
		Action: a.detect,
	}
}

func (a *app) detect(c *cli.Context) error {
	_, err := a.arguments(c, 0, 0)
	if err = cmp.Or(err, exclusive(c, "json", "explain", "quiet")); err != nil {
		return err
	}
	var id stamp.Identity
	if c.IsSet("rules") { // the user's adapters play no part
		rules, err := adapters.ReadRules(c.String("rules"))
		if err != nil {
			return err
		}
		id.Detection = rules.Detect(a.process.Host())
	} else {
		id = a.identity()
	}
	if !id.Agent {
		a.status = exitFailure
	} else if c.Bool("quiet") {
		a.status = 0 // it is the answer, even if an adapter file is broken
	}
	switch {
	case c.Bool("json"):
		return a.printJSON(id)
	case c.Bool("explain"):
		rows := explain(&id)
		if !c.IsSet("rules") {
			rows = slices.Concat(rows, a.unmatchedRows(&id), a.layerRows())
		}
		a.printTable(rows)
	case !c.Bool("quiet") && id.Harness != "":
		a.printf("%s\n", id.Harness)
	}
	return nil
}
