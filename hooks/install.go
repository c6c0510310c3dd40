package hooks

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/gitignore"
	"github.com/agentid/agentid/registry"
)

// Options are those of [Machine.Install] and [Machine.Uninstall].
type Options struct {
	Scope  registry.Scope // user by default
	DryRun bool           // report the changes without making them
}

// A Change is one file that was changed, with its text before and after.
type Change struct {
	Path             string
	Before, After    string
	Created, Removed bool
}

// A Report says what an install or uninstall did.
type Report struct {
	Routes   []string // those that it succeeded for
	Changes  []Change
	Todo     []string // what the user must still do
	Warnings []error
}

// Install installs the routes of the named harnesses, or [Shell]. With no name it
// does every harness that is found, and renews any route that is installed. A
// route is installed whole or not at all, and one that fails does not stop the
// others. Installing twice writes nothing.
func (m *Machine) Install(o Options, names ...string) (Report, error) {
	m = m.withDefaults()
	if err := checkProgram(m); err != nil {
		return Report{}, err
	}
	if len(names) == 0 {
		labels, _ := edit.ReadLabels(m.Lookup) // the install meets any error again, and reports it
		for _, t := range m.targets(o.Scope, labels) {
			if t.found() || t.installed() {
				names = append(names, t.name)
			}
		}
	}
	if len(names) == 0 {
		return Report{}, fault.New("found no harness to install hooks for").Try("name one, as in: agentid hooks install claude-code")
	}
	var handled []*target
	report, err := m.editEach(o, names, func(session *edit.Session, t *target) (bool, error) {
		err := t.install(session)
		if err == nil {
			handled = append(handled, t)
		}
		return !t.needsLaunch(), err
	})
	if err == nil || len(report.Routes) > 0 {
		report.Todo = m.leftToDo(handled)
	}
	for _, c := range report.Changes {
		if o.Scope == registry.ScopeProject && strings.Contains(c.After, hooksRun) {
			report.Warnings = append(report.Warnings, gitignore.Check(gitignore.Reference{File: c.Path, Source: m.Program})...)
		}
	}
	return report, err
}

func (t *target) install(session *edit.Session) error {
	if t.needsLaunch() {
		return nil
	}
	edits, err := t.plan()
	if err == nil && t.refuse != nil {
		err = t.refuse(t)
	}
	if err != nil {
		return err
	}
	session.Labels()[t.label] = t.Program
	return apply(session, edits, editor.install)
}

// editEach calls do for each route, in one session.
func (m *Machine) editEach(o Options, names []string, do func(*edit.Session, *target) (done bool, err error)) (report Report, err error) {
	var failures []error
	changes, err := edit.Reversibly(m.Lookup, o.DryRun, func(session *edit.Session) error {
		for _, name := range names {
			var route string
			err := session.AllOrNothing(func() error {
				t, err := m.target(name, o.Scope, session.Labels())
				if err != nil {
					return err
				}
				done, err := do(session, t)
				if done {
					route = t.name
				}
				return err
			})
			if err == nil && route != "" && !slices.Contains(report.Routes, route) {
				report.Routes = append(report.Routes, route)
			}
			failures = append(failures, err)
		}
		return nil
	})
	for _, c := range changes {
		report.Changes = append(report.Changes, Change(c))
	}
	if err != nil {
		report.Routes = nil
	}
	return report, errors.Join(append(failures, err)...)
}

func apply(session *edit.Session, edits []fileEdit, action func(editor, *edit.Doc) error) error {
	for _, e := range edits {
		d, err := session.Open(e.file)
		if err == nil {
			err = action(e.editor, d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// leftToDo returns the fixes that doctor would name for routes just installed.
func (m *Machine) leftToDo(routes []*target) (steps []string) {
	labels, _ := edit.ReadLabels(m.Lookup)
	for _, t := range routes {
		t.installedProgram = labels[t.label]
		for _, p := range t.problems(labels) {
			step := p.Fix
			if p.Verdict != ToDo {
				step = t.name + ": " + p.What + "; " + p.Fix
			}
			if !slices.Contains(steps, step) {
				steps = append(steps, step)
			}
		}
	}
	if slices.ContainsFunc(routes, func(t *target) bool { return !t.needsLaunch() }) {
		steps = append(steps, "restart any harness that is running")
	}
	return steps
}

// checkProgram refuses a path that will be gone tomorrow.
func checkProgram(m *Machine) error {
	dir := filepath.Base(filepath.Dir(m.Program))
	temporary := dir == "exe" && strings.Contains(m.Program, "go-build")
	cached := len(dir) == 66 && strings.HasSuffix(dir, "-d") // in Go's build cache
	switch {
	case temporary || cached:
		return fault.At(m.Program, 0, `this is a temporary binary of "go run"`).Try(`run "go install ." and use that agentid`)
	case m.system == "" && !filepath.IsAbs(m.Program), strings.ContainsAny(m.Program, "\r\n"):
		return fault.New("the path of agentid must be absolute, and on one line")
	}
	return nil
}
