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
	path    []*cli.Command
	flags   []string // with their values
	words   []string // the arguments
	rest    []string // what follows "--"
	pending string   // a last flag that lacks its value
}

func parseLine(tree *cli.App, args []string) (l line) {
	commands := tree.Commands
	for i := 0; i < len(args); i++ {
		arg := args[i]
		named := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.Name == arg })
		switch {
		case arg == "--":
			l.rest = args[i+1:]
			return l
		case len(arg) > 1 && arg[0] == '-':
			l.flags = append(l.flags, arg)
			name := strings.TrimLeft(arg, "-")
			if !takesValue(tree.Commands, name) {
				continue
			}
			if i++; i < len(args) {
				l.flags = append(l.flags, args[i])
			} else {
				l.pending = name
			}
		case named >= 0 && len(l.words) == 0:
			l.path, commands = append(l.path, commands[named]), commands[named].Subcommands
		case len(l.path) > 0 && l.path[0].Name == "exec":
			l.rest = args[i:] // any flags from here on are the program's
			return l
		default:
			l.words = append(l.words, arg)
		}
	}
	return l
}

func takesValue(commands []*cli.Command, name string) bool {
	return slices.ContainsFunc(commands, func(c *cli.Command) bool {
		return takesValue(c.Subcommands, name) || slices.ContainsFunc(c.Flags, func(f cli.Flag) bool {
			s, ok := f.(*cli.StringFlag)
			return ok && s.Name == name
		})
	})
}

// forParser returns the line in the order that urfave/cli reads.
func (l *line) forParser() []string {
	args := slices.Concat([]string{"agentid"}, commandNames(l.path), l.flags)
	if l.pending != "" || slices.Contains(l.flags, "--help") || slices.Contains(l.flags, "-h") {
		return args
	}
	return slices.Concat(args, []string{"--"}, l.words)
}
