package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/hooks"
	"github.com/agentid/agentid/internal/store"
	"github.com/agentid/agentid/registry"
)

func (a *app) hooksCommand() *cli.Command {
	return &cli.Command{
		Name:        "hooks",
		Usage:       "stamp every command that a harness runs",
		Description: about("Hooks never rewrite a command or answer a permission question.", "agentid hooks install"),
		Subcommands: []*cli.Command{{
			Name:      "install",
			Usage:     "install hooks",
			UsageText: "agentid hooks install [--scope user|project] [--dry-run] [NAME...]",
			Description: about("With no NAME, does every harness found on this machine. The name \"shell\" is the\nshells' start-up files, which reach most other harnesses.",
				"agentid hooks install",
				"agentid hooks install claude codex --dry-run"),
			Flags:  []cli.Flag{scopeFlag(), dryRunFlag()},
			Action: func(c *cli.Context) error { return a.changeHooks(c, "installed", (*hooks.Machine).Install) },
		}, {
			Name:        "uninstall",
			Usage:       "remove hooks",
			UsageText:   "agentid hooks uninstall [--scope user|project] [--dry-run] [NAME...]",
			Description: about("Gives each file back as it was, with any edits that you made since.", "agentid hooks uninstall codex"),
			Flags:       []cli.Flag{scopeFlag(), dryRunFlag()},
			Action:      func(c *cli.Context) error { return a.changeHooks(c, "uninstalled", (*hooks.Machine).Uninstall) },
		}, {
			// Main runs this one itself; see runHook.
			Name:        "run",
			Usage:       "do a hook's work; harnesses call this",
			UsageText:   "agentid hooks run NAME",
			Description: about("Reads the harness's payload on standard input. Always exits 0.", "agentid hooks run claude-code < payload.json"),
			Action:      func(c *cli.Context) error { return usage("usage: %s", c.Command.UsageText) },
		}},
	}
}

func (a *app) changeHooks(c *cli.Context, done string, change func(*hooks.Machine, hooks.Options, ...string) (hooks.Report, error)) error {
	names, _ := a.arguments(c, 0, -1)
	scope, err := scopeOf(c)
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, err := a.find(name); err != nil && !strings.EqualFold(name, hooks.Shell) {
			return err
		}
	}
	if _, err := a.store.Root(); err != nil && scope == registry.ScopeProject {
		return err
	}
	m, dryRun := a.machine(), c.Bool("dry-run")
	report, err := change(&m, hooks.Options{Scope: scope, DryRun: dryRun}, names...)
	a.printChanges(report.Changes, dryRun)
	switch routes := strings.Join(report.Routes, ", "); {
	case dryRun && len(report.Changes) > 0:
	case routes == "" && (err != nil || len(report.Changes) > 0):
	case routes == "" || dryRun:
		a.printf("nothing to change\n")
	case len(report.Changes) == 0:
		a.printf("%s: %s (no file needed a change)\n", done, routes)
	default:
		a.printf("%s: %s\n", done, routes)
	}
	for _, change := range report.Changes {
		if strings.Contains(change.After, "hooks run") && scope == registry.ScopeProject {
			a.notice(store.Exposed(change.Path, m.Program)...)
		}
	}
	for _, step := range report.Todo {
		if !dryRun || len(report.Changes) == 0 {
			a.printf("to do: %s\n", step)
		}
	}
	return err
}

func (a *app) machine() hooks.Machine {
	root, _ := a.store.Root()
	return hooks.Machine{
		Lookup:    os.LookupEnv,
		Program:   program(),
		Registry:  a.registry(),
		Project:   root,
		Documents: documentsFolder(),
		OnPath: func(name string) bool {
			_, err := lookPath(name, os.Getenv("PATH"))
			return err == nil
		},
	}
}

// program returns the path by which agentid was reached. The executable's real
// path is a last resort: under Homebrew or Nix it changes with each upgrade.
func program() string {
	resolved, err := os.Executable()
	if err != nil { // as without /proc
		resolved, _ = exec.LookPath(os.Args[0])
	}
	realInfo, _ := os.Stat(resolved)
	for _, name := range []string{"agentid", os.Args[0]} {
		path, err := exec.LookPath(name)
		if info, _ := os.Stat(path); err == nil && os.SameFile(info, realInfo) {
			if path, err = filepath.Abs(path); err == nil {
				return path
			}
		}
	}
	return resolved
}
