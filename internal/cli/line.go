package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// A line is a command line, sorted into its kinds of word. urfave/cli stops
// reading flags at the first argument, which would make
// "hooks install claude --dry-run" a real install.
type line struct {
	command *cli.Command
	path    []string // such as agentid, hooks, install
	flags   []string // with their values
	words   []string // the arguments
	rest    []string // what follows "--", or the program that exec is to run
	pending string   // a last flag that lacks its value
	help    bool
}

func sortLine(root *cli.App, args []string) line {
	l := line{command: &cli.Command{Subcommands: root.Commands, Flags: root.Flags}, path: []string{root.Name}}
	for i := 0; i < len(args); i++ {
		arg, name := args[i], strings.TrimLeft(args[i], "-")
		isFlag := len(arg) > 1 && arg[0] == '-'
		switch {
		case l.command.Hidden: // it completes the words that follow
			l.rest = args[i:]
			return l
		case arg == "--":
			l.rest = args[i+1:]
			return l
		case i == 0 && arg == "help", isFlag && slices.Contains(cli.HelpFlag.Names(), name):
			l.help = true
		case isFlag && takesValue(l.command, name) && i+1 == len(args):
			l.pending = name
		case isFlag && takesValue(l.command, name):
			l.flags = append(l.flags, arg, args[i+1])
			i++
		case isFlag:
			l.flags = append(l.flags, arg)
		case len(l.words) == 0 && l.command.Command(arg) != nil:
			l.command, l.path = l.command.Command(arg), append(l.path, arg)
		case l.command.Name == "exec":
			l.rest = args[i:] // any flags from here on are the program's
			return l
		default:
			l.words = append(l.words, arg)
		}
	}
	return l
}

// flagsFirst returns the line as urfave/cli needs it, without the rest.
func (l *line) flagsFirst() []string {
	unknownCommand := len(l.command.Subcommands) > 0 && len(l.words) > 0
	switch {
	case unknownCommand:
		return append(l.path, l.words[0])
	case l.help:
		return append(l.path, "--help")
	}
	return slices.Concat(l.path, l.flags, l.words)
}

// takesValue reports whether a flag of a command, or of one under it, has a value.
func takesValue(c *cli.Command, name string) bool {
	return slices.ContainsFunc(c.Subcommands, func(sub *cli.Command) bool { return takesValue(sub, name) }) ||
		slices.ContainsFunc(c.Flags, func(f cli.Flag) bool {
			s, ok := f.(cli.DocGenerationFlag)
			return ok && s.TakesValue() && slices.Contains(f.Names(), name)
		})
}
