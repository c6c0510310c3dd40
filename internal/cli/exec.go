package cli

import (
	"cmp"
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/program"
	"github.com/agentid/agentid/stamp"
)

func (a *app) execCommand() *cli.Command {
	return &cli.Command{
		Name:      "exec",
		Usage:     "run a program with the identity and the layers applied",
		UsageText: "agentid exec [--harness NAME] [--force] [--scrub] -- PROGRAM [ARG...]",
		Description: about("The program's signals, terminal and exit status are its own.",
			"agentid exec -- git commit",
			"agentid exec --scrub -- go test ./..."),
		Flags:  stampFlags(),
		Action: a.exec,
	}
}

func (a *app) exec(c *cli.Context) error {
	argv, err := a.arguments(c, 1, -1)
	if err != nil {
		return err
	}
	req, err := a.flaggedRequest(c)
	if err != nil {
		return err
	}
	result, err := stamp.Resolve(req)
	if err := cmp.Or(err, a.checkBeforeStart(&result)); err != nil {
		return err
	}
	path, err := program.Find(argv[0], result.Env()[envvar.Path])
	if err != nil {
		return err
	}
	a.status, err = program.Replace(path, argv, result.Apply(os.Environ()))
	return err
}

func (a *app) checkBeforeStart(result *stamp.Result) error {
	a.noticeUntrusted(result)
	if err := result.Check(); err != nil {
		return errors.Join(err, errors.New("nothing was started"))
	}
	return nil
}
