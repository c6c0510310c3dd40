package cli

import (
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/registry"
)

// about returns a command's description, ending in its examples.
func about(text string, examples ...string) string {
	return text + "\n\nExamples:\n\n    " + strings.Join(examples, "\n    ")
}

func boolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func stringFlag(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }

func dryRunFlag() cli.Flag { return boolFlag("dry-run", "show what would change, and change nothing") }
func scopeFlag() cli.Flag  { return stringFlag("scope", "`SCOPE` is user (the default) or project") }

func targetFlag() cli.Flag {
	return stringFlag("harness", "act for the harness `NAME`, not the running one or the project's")
}

func scopeOf(c *cli.Context) (registry.Scope, error) {
	if !c.IsSet("scope") {
		return registry.ScopeUser, nil
	}
	scope := registry.Scope(strings.ToLower(c.String("scope")))
	if err := scope.Validate(); err != nil {
		return "", usage("%v", err)
	}
	return scope, nil
}

// arguments returns a command's arguments, of which it takes from least to most.
func (a *app) arguments(c *cli.Context, least, most int) ([]string, error) {
	args := append(c.Args().Slice(), a.rest...)
	switch {
	case len(args) < least:
		return nil, usage("an argument is missing").Try("usage: %s", c.Command.UsageText)
	case most >= 0 && len(args) > most:
		return nil, usage("unexpected argument %q", args[most]).Try("usage: %s", c.Command.UsageText)
	}
	return args, nil
}

// exclusive fails if more than one of the flags is given.
func exclusive(c *cli.Context, names ...string) error {
	var given []string
	for _, name := range names {
		if c.Bool(name) {
			given = append(given, "--"+name)
		}
	}
	if len(given) > 1 {
		return usage("%s cannot be used together", strings.Join(given, " and "))
	}
	return nil
}

// version is set by the release build.
var version string

func versionString() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
