package cli

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/store"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
	"github.com/agentid/agentid/stamp"
)

func (a *app) envCommand() *cli.Command {
	return &cli.Command{
		Name:      "env",
		Usage:     "print the statements that stamp a shell",
		UsageText: "agentid env [--format F] [--harness NAME] [--force] [--scrub] [--into FILE]",
		Description: about("Sets the identity and applies the layers. A value that you set yourself is a pin,\nand stays. In a person's shell there is nothing to print.",
			`eval "$(agentid env --format export)"`,
			"agentid env --format fish | source",
			"agentid env --format powershell | Invoke-Expression"),
		Flags: slices.Concat(
			[]cli.Flag{stringFlag("format", "`F` is export, fish, powershell, elvish, tcsh, dotenv or json (default: your shell's)")},
			stampFlags(),
			[]cli.Flag{stringFlag("into", "keep the statements in one block of `FILE`, and print nothing")}),
		Action: a.env,
	}
}

func stampFlags() []cli.Flag {
	return []cli.Flag{
		stringFlag("harness", "stamp as the harness `NAME`, whoever is driving"),
		boolFlag("force", "overwrite pins"),
		boolFlag("scrub", "remove every sign of an agent instead"),
	}
}

func (a *app) env(c *cli.Context) error {
	if _, err := a.arguments(c, 0, 0); err != nil {
		return err
	}
	req, err := a.flaggedRequest(c)
	if err != nil {
		return err
	}
	dialect, err := dialectOf(c, req.Ancestry.Processes)
	if err != nil {
		return err
	}
	result, broken := a.resolve(req)
	a.fail(broken...)
	text, err := dialect.Format(result.Changes)
	if err != nil {
		return fault.New("%w", err).Try(`use another --format, or "agentid exec"`)
	}
	if c.IsSet("into") {
		return writeInto(c.String("into"), text, dialect, result.Changes)
	}
	a.out.WriteString(text)
	return nil
}

func dialectOf(c *cli.Context, parents []registry.Process) (shells.Dialect, error) {
	dialect, ok := shells.Find(c.String("format"))
	switch {
	case c.IsSet("format") && !ok:
		return dialect, usage("unknown format %q", c.String("format")).Try("the formats are %s", strings.Join(shells.Names(), ", "))
	case c.IsSet("into") && (c.String("into") == "" || dialect.Name() == "json"):
		return dialect, usage("--into needs a file, and a format that has comments")
	case ok:
		return dialect, nil
	}
	for _, parent := range parents {
		// Package managers on Windows start a program through a shim of the same name.
		if dialect = shells.For(parent.Is); !parent.Is("agentid") {
			break
		}
	}
	if dialect.Name() == "" || dialect.Name() == "json" && c.IsSet("into") {
		dialect, _ = shells.Find("export")
	}
	return dialect, nil
}

// flaggedRequest applies stampFlags.
func (a *app) flaggedRequest(c *cli.Context) (stamp.Request, error) {
	r := toDriver
	if c.Bool("scrub") { // which must hide every harness
		r = wholeChain
	}
	req := a.request(r)
	req.Force, req.Scrub = c.Bool("force"), c.Bool("scrub")
	if !c.IsSet("harness") {
		return req, nil
	}
	adapter, err := a.find(c.String("harness"))
	req.Harness = adapter.ID
	return req, err
}

// resolve stamps a request with the store's layers. It gives notice of those
// that are not trusted, and returns the errors of those that are broken.
func (a *app) resolve(req stamp.Request) (result stamp.Result, broken []error) {
	req.Layers = func() (layers []stamp.Layer) {
		for _, file := range a.store.Layers(a.registry()) {
			switch {
			case file.Err == nil:
				layers = append(layers, file.Layer)
			case errors.Is(file.Err, store.ErrUntrusted):
				a.notice(file.Err)
			default:
				broken = append(broken, file.Err)
			}
		}
		return layers
	}
	result, err := stamp.Resolve(req)
	if err != nil {
		broken = append(broken, err)
	}
	return result, append(broken, result.Skipped...)
}

func writeInto(path, text string, dialect shells.Dialect, changes []shells.Change) error {
	for _, change := range changes {
		if strings.Contains(change.Value, "\n# agentid:") {
			return fault.At(path, 0, "cannot write %s: its value %w", change.Name, edit.ErrMarker)
		}
	}
	_, err := edit.Run(edit.Options{Dir: filepath.Dir(path)}, func(s *edit.Session) error {
		d, err := s.Open(path)
		if err != nil {
			return err
		}
		d.Private = true // layers hold secrets
		block := edit.Block{Name: "env", Body: text, Exact: true}
		switch {
		case len(changes) == 0:
			return d.RemovePastedBlock(block)
		case dialect.Name() == "export": // the file may be $CLAUDE_ENV_FILE
			return d.SetPastedBlock(block)
		}
		return d.SetBlock(block)
	})
	return err
}
