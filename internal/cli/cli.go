// Package cli is the agentid command, one file for each of its commands. It is
// the only package that touches the process's own environment, streams and exit
// status.
package cli

import (
	"errors"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/suggest"
	"github.com/agentid/agentid/registry"
)

// Exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

// Parents reads the ancestry of this process.
func Parents() registry.Ancestry { return registry.ReadAncestry(os.Getppid()) }

// Main runs the command of os.Args and returns its exit status.
func Main(parents func() registry.Ancestry) int {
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
func Commands() *cli.App { return new(app).tree() }

// commands returns all the commands, or just one of those that run before every
// command of an agent: making the rest would take a tenth of their time.
func (a *app) commands(args []string) []*cli.Command {
	switch {
	case len(args) > 0 && args[0] == "env":
		return []*cli.Command{a.envCommand()}
	case len(args) > 0 && args[0] == "detect":
		return []*cli.Command{a.detectCommand()}
	}
	return []*cli.Command{
		a.envCommand(), a.detectCommand(), a.listCommand(), a.execCommand(), a.launchCommand(),
		a.hooksCommand(), a.doctorCommand(), a.trustCommand(),
		a.contextCommand(), a.skillsCommand(), a.subagentsCommand(), a.completionCommand(),
	}
}

func (a *app) tree() *cli.App {
	return &cli.App{
		Name:  "agentid",
		Usage: "tell every program which AI coding harness is driving it",
		Description: "agentid sets AGENTS_HARNESS, AGENTS_VENDOR, AGENT and AGENTS_MODEL.\n" +
			`Start with "agentid hooks install", or with eval "$(agentid env)".`,
		Commands:        a.commands(nil),
		Flags:           []cli.Flag{&cli.BoolFlag{Name: "version", Usage: "print the version", DisableDefaultText: true}},
		HideHelpCommand: true,
	}
}

func (a *app) run(args []string) error {
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	line := parseLine(a.commands(args), args)
	a.rest = line.rest
	if c := line.context(); c != nil {
		return c.Command.Action(c)
	}
	return a.explainLine(&line)
}

// explainLine answers a line that runs no command, with help or a usage error.
func (a *app) explainLine(line *line) error {
	tree := a.tree()
	parent, commands := "agentid", &tree.Commands
	for _, command := range line.path {
		command.HideHelpCommand, command.CustomHelpTemplate = true, helpTemplate
		command.OnUsageError = onUsageError
		*commands, commands = []*cli.Command{command}, &command.Subcommands
		parent += " " + command.Name
	}
	if len(*commands) > 0 && len(line.words) > 0 {
		return unknownCommand(parent, line.words[0], *commands)
	}
	if last := len(line.path) - 1; last >= 0 && len(*commands) > 0 {
		line.path[last].Action = func(*cli.Context) error {
			return usage("%s needs one of: %s", line.path[last].Name, strings.Join(commandNames(*commands), ", ")).Try("see: %s --help", parent)
		}
	}
	tree.Writer, tree.ErrWriter = &a.out, os.Stderr
	tree.CustomAppHelpTemplate, tree.OnUsageError = helpTemplate, onUsageError
	tree.ExitErrHandler = func(*cli.Context, error) {}
	tree.Action = func(c *cli.Context) error {
		if !c.Bool("version") {
			return cli.ShowAppHelp(c)
		}
		a.printf("agentid %s\n", versionString())
		return nil
	}
	return tree.Run(line.forParser())
}

func commandNames(commands []*cli.Command) (names []string) {
	for _, command := range commands {
		names = append(names, command.Name)
	}
	return names
}

func unknownCommand(parent, word string, commands []*cli.Command) error {
	err := usage("unknown command %q", word)
	if nearest := suggest.Nearest(word, commandNames(commands)); nearest != "" {
		return err.Try("did you mean %q?", parent+" "+nearest)
	}
	return err.Try("see: %s --help", parent)
}

// onUsageError keeps urfave/cli from printing help on standard output.
func onUsageError(c *cli.Context, err error, _ bool) error {
	message := strings.NewReplacer("provided but not defined: -", "not known: --", "an argument: -", "a value: --").Replace(err.Error())
	return usage("%s", message).Try("see: %s --help", c.Command.HelpName)
}
