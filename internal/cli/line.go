package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// A line is a command line, sorted into its kinds of word. Go's flag parser stops
// at the first argument, which would make "hooks install claude --dry-run" a real
// install.
type line struct {
	command *cli.Command
	name    string   // such as "agentid hooks install"
	flags   []string // with their values
	words   []string // the arguments
	rest    []string // what follows "--"
	pending string   // a last flag that lacks its value
}

func parseLine(root *cli.Command, args []string) line {
	l := line{command: root, name: root.Name}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		named := slices.IndexFunc(l.command.Subcommands, func(c *cli.Command) bool { return c.Name == arg })
		switch {
		case arg == "--":
			l.rest = args[i+1:]
			return l
		case len(arg) > 1 && arg[0] == '-':
			l.flags = append(l.flags, arg)
			name := strings.TrimLeft(arg, "-")
			if !takesValue(l.command, name) {
				continue
			}
			if i++; i < len(args) {
				l.flags = append(l.flags, args[i])
			} else {
				l.pending = name
			}
		case named >= 0 && len(l.words) == 0:
			l.command, l.name = l.command.Subcommands[named], l.name+" "+arg
		case l.command.SkipFlagParsing:
			l.rest = args[i:] // any flags from here on are the program's
			return l
		default:
			l.words = append(l.words, arg)
		}
	}
	return l
}

// takesValue reports whether a flag of a command, or of one under it, has a value.
func takesValue(c *cli.Command, name string) bool {
	return slices.ContainsFunc(c.Subcommands, func(sub *cli.Command) bool { return takesValue(sub, name) }) ||
		slices.ContainsFunc(c.Flags, func(f cli.Flag) bool {
			s, ok := f.(*cli.StringFlag)
			return ok && s.Name == name
		})
}

// context parses the flags. The error is flag.ErrHelp if help was asked for.
func (l *line) context() (*cli.Context, error) {
	set := flag.NewFlagSet(l.name, flag.ContinueOnError)
	set.Usage = func() {}
	set.SetOutput(io.Discard)
	// Not Flag.Apply, which runs a regular expression over each name.
	for _, f := range l.command.Flags {
		switch f := f.(type) {
		case *cli.StringFlag:
			set.String(f.Name, "", "")
		case *cli.BoolFlag:
			set.Bool(f.Name, false, "")
		default:
			return nil, fmt.Errorf("flags of type %T are not supported", f)
		}
	}
	if l.pending != "" {
		return nil, errors.New("--" + l.pending + " needs a value")
	}
	if err := set.Parse(slices.Concat(l.flags, []string{"--"}, l.words)); err != nil {
		if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
			err = errors.New("unknown flag " + "--"[:min(len(name), 2)] + name)
		}
		return nil, err
	}
	c := cli.NewContext(nil, set, nil)
	c.Command.UsageText = l.command.UsageText
	return c, nil
}
