package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/mattn/go-isatty"
	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/store"
	"github.com/agentid/agentid/internal/suggest"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/stamp"
)

// An app is one run of agentid. It reads what it needs of the world on demand.
type app struct {
	parents func(until ...string) registry.Ancestry
	rest    []string // the arguments after "--"

	dir       string // the working directory, without links; empty if it is gone
	store     *store.Store
	harnesses *registry.Registry

	out    bytes.Buffer
	status int
	silent bool // report nothing: this is a hook
}

func newApp(parents func(until ...string) registry.Ancestry) *app {
	a := &app{parents: parents}
	// Not os.Getwd, which prefers $PWD: approvals are kept by real path.
	if dir, err := syscall.Getwd(); runtime.GOOS == "windows" && err == nil {
		_ = a.enter(dir)
	} else {
		a.dir, a.store = dir, store.Open(os.LookupEnv, dir)
	}
	return a
}

// enter makes the app act as if it had been started in another folder.
func (a *app) enter(dir string) error {
	dir, err := filepath.Abs(dir)
	if resolved, errLinks := edit.RealPath(dir); errLinks == nil {
		dir = resolved
	} else {
		err = errLinks
	}
	a.dir, a.store = dir, store.Open(os.LookupEnv, dir)
	return err
}

// registry returns the known harnesses. A broken adapter file fails the run, but
// does not stop it.
func (a *app) registry() *registry.Registry {
	if a.harnesses == nil {
		var broken []error
		a.harnesses, broken = a.store.Registry()
		a.fail(broken...)
	}
	return a.harnesses
}

// A reach is how far up a command reads its ancestors.
type reach bool

const (
	toDriver   reach = false // which is enough to say who is driving
	wholeChain reach = true
)

// request describes this process, with any "NAME=value" entries added.
func (a *app) request(r reach, added ...string) stamp.Request {
	env := stamp.NewEnv(append(added, os.Environ()...))
	var until []string
	if r == toDriver {
		until = a.registry().Marked(env.Lookup)
	}
	return stamp.Request{
		Env:        env,
		Registry:   a.registry(),
		NoTerminal: !isTerminal(os.Stdin) && !isTerminal(os.Stdout) && !isTerminal(os.Stderr),
		Ancestry:   a.parents(until...),
		Exists:     textfile.Exists,
		Dir:        a.dir,
	}
}

func (a *app) host(r reach) registry.Host {
	req := a.request(r)
	return req.Host()
}

func isTerminal(f *os.File) bool { return isatty.IsTerminal(f.Fd()) || isatty.IsCygwinTerminal(f.Fd()) }

// find returns the harness that the user named.
func (a *app) find(name string) (registry.Adapter, error) {
	adapter, err := a.registry().Find(name)
	if err != nil {
		return adapter, usage("%v", err).Try("%s", suggest.Harness(name, a.registry()))
	}
	return adapter, nil
}

// target returns the harness that a command is to act for: the one named, else
// the running one, else the one that the project's files are set up for.
func (a *app) target(name string, named bool, how string) (registry.Adapter, error) {
	if named {
		return a.find(name)
	}
	if adapter, err := a.registry().Find(a.registry().Detect(a.host(toDriver)).Harness); err == nil {
		return adapter, nil
	}
	var ids []string
	if root, err := a.store.Root(); err == nil {
		for _, adapter := range a.registry().Adapters() {
			if slices.ContainsFunc(adapter.Signs, func(sign string) bool { return textfile.Exists(filepath.Join(root, sign)) }) {
				ids = append(ids, adapter.ID)
			}
		}
	}
	switch len(ids) {
	case 0:
		return registry.Adapter{}, usage("which harness? none is running, and this project is set up for none").Try("name one: %s", how)
	case 1:
		return a.find(ids[0])
	}
	return registry.Adapter{}, usage("which harness? this project is set up for %s", strings.Join(ids, ", ")).Try("name one: %s", how)
}

func (a *app) flaggedTarget(c *cli.Context) (registry.Adapter, error) {
	return a.target(c.String("harness"), c.IsSet("harness"), "--harness NAME")
}
