package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/store"
	"github.com/agentid/agentid/registry"
)

func (a *app) contextCommand() *cli.Command {
	return &cli.Command{
		Name:      "context",
		Usage:     "print the instructions in .agents, or write them where a harness reads them",
		UsageText: "agentid context [--harness NAME] [--write | --remove] [--scope user|project] [--dry-run]",
		Description: about("The context is AGENTS.md and the harness's own file, such as codex.md, from ~/.agents\nand the project's .agents, less what the harness loads by itself. Hooks deliver it;\n--write is for doing without.",
			"agentid context --harness codex",
			"agentid context --harness cursor --write --scope project"),
		Flags: []cli.Flag{
			targetFlag(),
			boolFlag("write", "keep it in a block of the harness's instruction file"),
			boolFlag("remove", "remove that block"),
			scopeFlag(), dryRunFlag(),
		},
		Action: a.context,
	}
}

func (a *app) context(c *cli.Context) error {
	if err := exclusive(c, "write", "remove"); err != nil {
		return err
	}
	switch {
	case c.Bool("write"):
		return a.changeStore(c, a.store.WriteContext)
	case c.Bool("remove"):
		return a.changeStore(c, a.store.RemoveContext)
	}
	adapter, scope, err := a.targetAndScope(c)
	if err != nil {
		return err
	}
	sources, skipped := a.store.Context(&adapter)
	for _, err := range skipped {
		if errors.Is(err, store.ErrUntrusted) {
			a.notice(err)
		} else {
			a.fail(err)
		}
	}
	a.out.WriteString(store.Join(slices.DeleteFunc(sources, func(src store.Source) bool {
		return c.IsSet("scope") && src.Scope != scope
	})))
	return nil
}

func (a *app) targetAndScope(c *cli.Context) (adapter registry.Adapter, scope registry.Scope, err error) {
	_, errArgs := a.arguments(c, 0, 0)
	if scope, err = scopeOf(c); cmp.Or(errArgs, err) != nil {
		return adapter, scope, cmp.Or(errArgs, err)
	}
	adapter, err = a.flaggedTarget(c)
	return adapter, scope, err
}

// changeStore runs one of the store's edits for a harness, and says what it did.
func (a *app) changeStore(c *cli.Context, change func(*registry.Adapter, registry.Scope, bool) (store.Outcome, error)) error {
	adapter, scope, err := a.targetAndScope(c)
	if err != nil {
		return err
	}
	dryRun, linked, unlinked := c.Bool("dry-run"), "linked", "unlinked"
	if dryRun {
		linked, unlinked = "would link", "would unlink"
	}
	o, err := change(&adapter, scope, dryRun)
	a.notice(o.Notes...)
	a.printChanges(o.Changes, dryRun)
	for _, path := range o.Unlinked {
		a.printf("%s %s\n", unlinked, path)
	}
	for _, path := range o.Linked {
		a.printf("%s %s\n", linked, path)
	}
	if a.out.Len() == 0 && err == nil {
		a.printf("nothing to change for %s in %s scope\n", adapter.ID, scope)
	}
	return err
}
