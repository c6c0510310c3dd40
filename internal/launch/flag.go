package launch

import (
	"bytes"
	"context"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/agentid/agentid/registry"
)

// addLaunchFlag adds the flag without which the harness would run its commands in
// a shared process. They would miss this environment there, or leave it to the
// sessions of other projects.
func (p *Plan) addLaunchFlag(a *registry.Adapter) {
	if a.LaunchFlag == "" {
		return
	}
	for _, arg := range p.Args {
		name, _, _ := strings.Cut(arg, "=")
		if arg == "--" {
			break
		}
		if name == a.LaunchFlag || slices.Contains(a.LaunchFlagUnless, name) {
			return
		}
	}
	if p.knows(a.LaunchFlag) {
		p.Args = append([]string{a.LaunchFlag}, p.Args...)
	}
}

// knows asks the program's help, since a version from before a flag refuses to
// start with it.
func (p *Plan) knows(flag string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, p.Path, "--help")
	cmd.Env, cmd.WaitDelay = p.environ(), time.Second
	help, _ := cmd.Output() // one that fails shows no flag
	return bytes.Contains(help, []byte(flag))
}

func (p *Plan) environ() (entries []string) {
	for name, value := range p.Env() {
		entries = append(entries, name+"="+value)
	}
	return entries
}
