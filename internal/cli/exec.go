package cli

import (
	"errors"
	"os"
	"os/exec"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/shells"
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

		SkipFlagParsing: true, // after the program's name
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
	result, err := a.resolveWhole(req)
	if err != nil {
		return err
	}
	path, err := lookPath(argv[0], result.Env()["PATH"])
	if err != nil {
		return err
	}
	return a.become(path, argv, result.Apply(os.Environ()))
}

// resolveWhole is for starting a program, which a broken layer must stop: it may
// be the one that hides the credentials.
func (a *app) resolveWhole(req stamp.Request) (stamp.Result, error) {
	result, broken := a.resolve(req)
	for _, change := range result.Changes {
		if err := shells.CheckValue(change.Value); err != nil {
			broken = append(broken, fault.New("%s: %w", change.Name, err))
		}
	}
	if len(broken) > 0 {
		broken = append(broken, errors.New("nothing was started"))
	}
	return result, errors.Join(broken...)
}

// lookPath finds a program on a PATH, never in the current folder.
func lookPath(name, dirs string) (string, error) {
	// exec.LookPath is told what to do only by the environment.
	defer setenv("PATH", dirs)()
	defer setenv("NoDefaultCurrentDirectoryInExePath", "1")()
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fault.In(name, errors.Unwrap(err))
	}
	return path, nil
}

func setenv(name, value string) (restore func()) {
	old, was := os.LookupEnv(name)
	os.Setenv(name, value)
	return func() {
		if _ = os.Unsetenv(name); was {
			os.Setenv(name, old)
		}
	}
}
