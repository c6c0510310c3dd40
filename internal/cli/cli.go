// Package cli is the agentid command, one file for each of its commands. It is
// the only package that touches the process's own environment, streams and exit
// status.
package cli

import (
	"errors"
	"flag"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/fault"
	_ "github.com/agentid/agentid/internal/stack" // for a quicker start
	"github.com/agentid/agentid/internal/suggest"
	"github.com/agentid/agentid/registry"
)

// Exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

// Parents reads the ancestry of this process, up to one with any of the names.
func Parents(until ...string) registry.Ancestry {
	if runtime.GOOS != "windows" {
		return registry.ReadAncestry(os.Getppid(), until...)
	}
	// There Getppid lists every process, and its answer may be a reused id.
	a := registry.ReadAncestry(os.Getpid(), until...)
	a.Processes = a.Processes[min(1, len(a.Processes)):]
	return a
}

// Main runs the command of os.Args and returns its exit status.
func Main(parents func(until ...string) registry.Ancestry) int {
	a := newApp(parents)
	args := os.Args[1:]
	switch {
	case isHookRun(args):
		a.runHook(args[2:])
		return 0
	case len(args) > 0 && args[0] == completeCommand:
		a.complete(args[1:])
	default:
		a.fail(a.run(args))
	}
	// Shells evaluate standard output, so it is written once and whole, or not at all.
	if a.status != exitUsage && a.out.Len() > 0 {
		if _, err := os.Stdout.Write(a.out.Bytes()); !errors.Is(err, syscall.EPIPE) {
			a.fail(fault.In("standard output", err))
		}
	}
	return a.status
}

// Commands returns the tree of commands, for the manual page.
func Commands() *cli.Command { return new(app).tree(nil) }

// tree returns the commands. For a line that starts with one that runs before
// every command of an agent it makes only that one, which saves a tenth of a run.
func (a *app) tree(args []string) *cli.Command {
	root := &cli.Command{
		Name:  "agentid",
		Usage: "tell every program which AI coding harness is driving it",
		Description: "agentid sets AGENTS_HARNESS, AGENTS_VENDOR, AGENT and AGENTS_MODEL.\n" +
			`Start with "agentid hooks install", or with eval "$(agentid env)".`,
		Flags: []cli.Flag{boolFlag("version", "print the version")},
	}
	switch {
	case len(args) > 0 && args[0] == "env":
		root.Subcommands = []*cli.Command{a.envCommand()}
	case len(args) > 0 && args[0] == "detect":
		root.Subcommands = []*cli.Command{a.detectCommand()}
	default:
		root.Subcommands = []*cli.Command{
			a.envCommand(), a.detectCommand(), a.listCommand(), a.execCommand(), a.launchCommand(),
			a.hooksCommand(), a.doctorCommand(), a.trustCommand(),
			a.contextCommand(), a.skillsCommand(), a.subagentsCommand(), a.completionCommand(),
		}
	}
	return root
}

// run calls a command's action. It does not go through urfave/cli's App.Run,
// whose templates keep the linker from dropping unused code: that alone would put
// every run over the start-up budget.
func (a *app) run(args []string) error {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	l := parseLine(a.tree(args), args)
	a.rest = l.rest
	choices := commandNames(l.command.Subcommands)
	if len(choices) > 0 && len(l.words) > 0 {
		err := usage("unknown command %q", l.words[0])
		if meant, ok := map[string]string{
			"install": "hooks install", "uninstall": "hooks uninstall", "version": "--version", "status": "doctor", "allow": "trust",
		}[l.words[0]]; ok && (l.name == "agentid" || l.words[0] == "status") {
			return err.Try("did you mean %q?", "agentid "+meant)
		}
		if nearest := suggest.Nearest(l.words[0], choices); nearest != "" {
			return err.Try("did you mean %q?", l.name+" "+nearest)
		}
		return err.Try("see: %s --help", l.name)
	}
	c, err := l.context()
	switch {
	case errors.Is(err, flag.ErrHelp) || len(args) == 0:
		a.printHelp(l.name, l.command)
	case err != nil && l.command.Name == "launch":
		return usage("%v", err).Try(ownArguments)
	case err != nil:
		return usage("%v", err).Try("see: %s --help", l.name)
	case l.command.Action != nil:
		return l.command.Action(c)
	case c.Bool("version"):
		a.printf("agentid %s\n", versionString())
	default:
		return usage("%s needs one of: %s", l.command.Name, strings.Join(choices, ", ")).Try("see: %s --help", l.name)
	}
	return nil
}

func commandNames(commands []*cli.Command) (names []string) {
	for _, command := range commands {
		names = append(names, command.Name)
	}
	return names
}
