package cli

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"strings"

	"github.com/alessio/shellescape"
	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/internal/store"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

func (a *app) launchCommand() *cli.Command {
	return &cli.Command{
		Name:      "launch",
		Usage:     "start a harness, stamped as itself and with its layers",
		UsageText: "agentid launch [--dry-run] [NAME] [-- ARG...]",
		Description: about("Nothing of any outer harness reaches it. It is given the context too, if it has\na flag for that and no hook will deliver it.",
			"agentid launch codex",
			"agentid launch claude -- --model opus"),
		Flags:  []cli.Flag{boolFlag("dry-run", "print the command and the names of what would change")},
		Action: a.launch,
	}
}

const ownArguments = `put the harness's own arguments after "--"`

func (a *app) launch(c *cli.Context) error {
	if c.NArg() > 1 {
		return usage("unexpected argument %q", c.Args().Get(1)).Try(ownArguments)
	}
	adapter, err := a.target(c.Args().First(), c.NArg() == 1, "agentid launch NAME")
	if err != nil {
		return err
	}
	if adapter.Command == "" {
		return fault.New("no command is known that starts %s", adapter.ID).Try("run: agentid exec --harness %s -- PROGRAM", adapter.ID)
	}
	req := a.request(wholeChain)
	req.Harness, req.Scrub, req.Args = adapter.ID, true, a.rest
	// Not from a layer's folders, where an agent may be able to write.
	path, err := lookPath(adapter.Command, req.Env.Unstamped()["PATH"])
	if err != nil {
		return err
	}
	result, err := a.resolveWhole(req)
	if err != nil {
		return err
	}
	args, err := a.withContext(&adapter, path, a.rest, c.Bool("dry-run"))
	if err != nil {
		return err
	}
	if !c.Bool("dry-run") {
		return a.become(path, append([]string{adapter.Command}, args...), result.Apply(os.Environ()))
	}
	var set, unset []string
	for _, change := range result.Changes {
		if change.Unset {
			unset = append(unset, change.Name)
		} else {
			set = append(set, change.Name)
		}
	}
	a.printf("run    %s\nset    %s\n", printable(shellescape.QuoteCommand(append([]string{path}, args...))), strings.Join(set, " "))
	if len(unset) > 0 {
		a.printf("unset  %s\n", strings.Join(unset, " "))
	}
	return nil
}

// withContext adds the harness's own flag for appending to its system prompt.
func (a *app) withContext(adapter *registry.Adapter, program string, args []string, dryRun bool) ([]string, error) {
	flag := cmp.Or(adapter.Context.AppendFile, adapter.Context.AppendText)
	if m := a.machine(); flag == "" || m.Delivers(adapter.ID, args) {
		return args, nil
	}
	sources, skipped := a.store.Context(adapter)
	if a.notice(skipped...); len(sources) == 0 {
		return args, nil
	}
	if adapter.Context.AppendFile == "" && isBatch(program) {
		a.notice(fault.At(program, 0, "a batch file cannot be given the context").Try("run: agentid hooks install %s", adapter.ID))
		return args, nil
	}
	text := store.Join(append(a.store.DisplacedByAppend(adapter), sources...))

	// A second flag would replace the user's, or be refused, so the two are joined.
	args, own := cutFlag(args, flag)
	if own != "" && adapter.Context.AppendFile != "" && textfile.Exists(own) {
		var err error
		if own, err = textfile.ReadSource(own); err != nil {
			return nil, err
		}
	}
	if own != "" {
		text += "\n" + own
	}
	if adapter.Context.AppendFile == "" {
		if shells.CheckValue(text) != nil {
			return nil, fault.New("the context is larger than the limit of 120 KiB for an argument").Try("run: agentid hooks install %s", adapter.ID)
		}
		return append([]string{flag + "=" + text}, args...), nil
	}
	dir, err := state.Find(os.LookupEnv)
	sum := sha256.Sum256([]byte(text))
	key := hex.EncodeToString(sum[:12]) + ".md"
	if err == nil && !dryRun {
		err = dir.Contexts().Put(key, text)
	}
	return append([]string{flag, dir.Contexts().Path(key)}, args...), err
}

// cutFlag takes a flag and its value out of a command line.
func cutFlag(args []string, flag string) (rest []string, value string) {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if arg == flag && i+1 < len(args) {
			return slices.Concat(args[:i], args[i+2:]), args[i+1]
		}
		if value, ok := strings.CutPrefix(arg, flag+"="); ok {
			return slices.Concat(args[:i], args[i+1:]), value
		}
	}
	return args, ""
}
