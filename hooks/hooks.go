// Package hooks makes every command of a harness see its identity.
//
//	m := hooks.Machine{Lookup: os.LookupEnv, Program: "/usr/bin/agentid"}
//	report, err := m.Install(hooks.Options{}, "claude-code")
//
// Each harness has a route, and each route does one thing: it has the command's
// own shell evaluate "agentid env". Pins, nesting, the working directory and
// the current model are thus handled once, by the same code.
//
// No route rewrites a command, answers a permission question or writes a
// harness's trust record. Each fails open: with agentid gone, the harness and
// its commands run as before.
package hooks

import (
	"cmp"
	"os"
	"runtime"

	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// Shell is the name of the route through the shells' start-up files. It can be
// installed by itself, and is part of several harnesses' routes.
const Shell = "shell"

// ByLaunch is the [Health.Route] of a harness that only "agentid launch" can stamp.
const ByLaunch = "agentid launch"

// A Machine is where hooks are installed.
type Machine struct {
	// Lookup reads the environment, which says where everything is.
	Lookup registry.Lookup

	// Program is the absolute path of agentid. It should be one that stays the
	// same across upgrades.
	Program string

	Registry  *registry.Registry     // nil for the built-in one
	Project   string                 // the project's root, for project scope
	OnPath    func(name string) bool // whether a program is installed; nil for none
	OS        string                 // as runtime.GOOS, which is the default
	Documents string                 // on Windows, the folder of PowerShell's profiles
}

// A route is how one harness gets stamped.
type route struct {
	name  string
	how   string // for doctor's table
	todo  string // what is left to the user after an install
	shell bool   // it needs the whole shell route

	// parts are its own edits. The first is the one that delivers context.
	parts func(*site) []part

	// project is set if parts honours project scope, which takes a project file
	// that is never committed.
	project bool

	// bypass lists the harness's flags that turn its hooks off.
	bypass []string

	// contextLimit is how many characters of a hook's context reach the model,
	// or 0 for all.
	contextLimit int

	// noProfileOnWindows is set if its commands read no start-up file there.
	noProfileOnWindows bool

	refuse  func(*site) error     // why it cannot be installed here
	check   func(*site) []Problem // what only this route can have wrong
	leaving func(*site) []string  // what an uninstall will leave to the user
	run     func(*call) (string, error)
}

// routeFor returns a harness's route, or the shell route for "shell".
func routeFor(name string) *route {
	for _, r := range []*route{&claude, &codex, &gemini, &qwen, &copilot, &opencode, &kilo, &pi, &cursor, &antigravity} {
		if r.name == name {
			return r
		}
	}
	return &route{name: name, how: "shell start-up files", shell: true}
}

func (m *Machine) registry() *registry.Registry { return cmp.Or(m.Registry, registry.Builtin()) }

func (m *Machine) windows() bool { return cmp.Or(m.OS, runtime.GOOS) == "windows" }

func (m *Machine) onPath(name string) bool { return m.OnPath != nil && name != "" && m.OnPath(name) }

// Found returns the IDs of the harnesses whose program or folder is there.
func (m *Machine) Found() (ids []string) {
	for _, a := range m.registry().Adapters() {
		if config, err := m.Lookup.Path(a.Config...); err == nil && textfile.Exists(config) || m.onPath(a.Command) {
			ids = append(ids, a.ID)
		}
	}
	return ids
}

// names lists everything that can be installed.
func (m *Machine) names() (names []string) {
	for _, a := range m.registry().Adapters() {
		names = append(names, a.ID)
	}
	return append(names, Shell)
}

func runnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}
