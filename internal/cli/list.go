package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/adapters"
	"github.com/agentid/agentid/registry"
)

func (a *app) listCommand() *cli.Command {
	return &cli.Command{
		Name:      "list",
		Usage:     "list the harnesses that agentid knows",
		UsageText: "agentid list [--json | --toml | --vars] [NAME]",
		Description: about("Your own adapters, from ~/.agents/adapters, are included.",
			"agentid list",
			"agentid list --toml codex > ~/.agents/adapters/codex.toml"),
		Flags: []cli.Flag{
			boolFlag("json", "print every field, as a JSON list"),
			boolFlag("toml", "print an adapter file, as a starting point for your own"),
			boolFlag("vars", "print the variables that detection reads"),
		},
		Action: a.list,
	}
}

func (a *app) list(c *cli.Context) error {
	args, err := a.arguments(c, 0, 1)
	if err = cmp.Or(err, exclusive(c, "json", "toml", "vars")); err != nil {
		return err
	}
	listed, vars := a.registry().Adapters(), a.registry().Vars()
	if len(args) == 1 {
		adapter, err := a.find(args[0])
		if err != nil {
			return err
		}
		listed, vars = []registry.Adapter{adapter}, adapter.Vars()
	}
	slices.SortFunc(listed, func(a, b registry.Adapter) int { return strings.Compare(a.ID, b.ID) })
	switch {
	case c.Bool("json"):
		return a.printJSON(listed)
	case c.Bool("toml"):
		text, err := adapters.Format(listed)
		a.out.WriteString(text)
		return err
	case c.Bool("vars"):
		a.out.WriteString(strings.Join(append(vars, ""), "\n"))
	default:
		rows := [][]string{{"ID", "VENDOR", "VERIFIED", "ALIASES"}}
		for _, h := range listed {
			rows = append(rows, []string{h.ID, cmp.Or(h.Vendor, "-"), cmp.Or(string(h.Verified), "-"), strings.Join(h.Aliases, " ")})
		}
		a.printTable(rows)
	}
	return nil
}
