package cli

import (
	"flag"
	"io"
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

func parseLine(all []*cli.Command, args []string) (l line) {
	commands := all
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
			if !takesValue(all, name) {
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

// context returns what a command's action needs, or nil unless the line is a
// sound call of one. App.Run would come to the same, but only after setting up
// help and matching each flag's name with a regular expression.
func (l *line) context() *cli.Context {
	if len(l.path) == 0 || l.path[len(l.path)-1].Action == nil || l.pending != "" {
		return nil
	}
	command := l.path[len(l.path)-1]
	set := flag.NewFlagSet("", flag.ContinueOnError)
	set.Usage = func() {}
	set.SetOutput(io.Discard)
	for _, f := range command.Flags {
		switch f := f.(type) {
		case *cli.StringFlag:
			set.String(f.Name, "", "")
		case *cli.BoolFlag:
			set.Bool(f.Name, false, "")
		}
	}
	if set.Parse(slices.Concat(l.flags, []string{"--"}, l.words)) != nil {
		return nil
	}
	c := cli.NewContext(nil, set, nil)
	c.Command.UsageText, c.Command.Action = command.UsageText, command.Action
	return c
}

// forParser returns the commands and flags in the order that urfave/cli reads.
func (l *line) forParser() []string {
	return slices.Concat([]string{"agentid"}, commandNames(l.path), l.flags)
}
