package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
)

// Options are those of [Machine.Install] and [Machine.Uninstall].
type Options struct {
	Scope  registry.Scope // user by default
	DryRun bool           // report the changes without making them
}

// A Change is one file that was changed, with its text before and after.
type Change = edit.Change

// A Report says what an install or uninstall did.
type Report struct {
	Routes  []string // those that it succeeded for
	Changes []Change
	Todo    []string // what the user must still do
}

// Install installs the routes of the named harnesses, or [Shell]. With no name it
// does every harness that is found, and renews any route that is installed. A
// route is installed whole or not at all, and one that fails does not stop the
// others. Installing twice writes nothing.
func (m *Machine) Install(o Options, names ...string) (report Report, err error) {
	if err := checkProgram(m); err != nil {
		return report, err
	}
	if len(names) == 0 {
		if names = inScope(m.foundOrInstalled(cmp.Or(o.Scope, registry.ScopeUser)), o.Scope); len(names) == 0 {
			return report, fault.New("found no harness to install hooks for").Try("name one, as in: agentid hooks install claude-code")
		}
	}
	var todo []string
	report, err = m.each(o, names, func(s *site) (bool, error) {
		if s.parts == nil && !s.shell {
			todo = append(todo, launchStep(s, "sets no variable that a shell could go by"))
			return false, nil
		}
		parts, err := s.plan()
		if err == nil && s.refuse != nil {
			err = s.refuse(s)
		}
		if err == nil {
			err = s.apply(parts, editor.install)
		}
		if err != nil {
			return false, err
		}
		s.session.Labels()[s.label()] = m.Program
		todo = append(todo, s.leftToDo()...)
		return true, nil
	})
	for _, step := range todo {
		if !slices.Contains(report.Todo, step) && (len(report.Routes) > 0 || err == nil) {
			report.Todo = append(report.Todo, step)
		}
	}
	return report, err
}

func (m *Machine) foundOrInstalled(scope registry.Scope) []string {
	names := m.Found()
	// The install meets any error here again, and reports it.
	_, _ = state.Edit(m.Lookup, true, func(session *edit.Session) error {
		for _, name := range m.names() {
			if s, err := m.site(session, name, scope); err == nil && !slices.Contains(names, name) && s.installed() {
				names = append(names, name)
			}
		}
		return nil
	})
	return names
}

func inScope(names []string, scope registry.Scope) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		return scope == registry.ScopeProject && !routeFor(name).project
	})
}

// each calls do for each route, in one session.
func (m *Machine) each(o Options, names []string, do func(*site) (done bool, err error)) (report Report, err error) {
	var failures []error
	report.Changes, err = state.Edit(m.Lookup, o.DryRun, func(session *edit.Session) error {
		for _, name := range names {
			failures = append(failures, session.Try(func() error {
				s, err := m.site(session, name, cmp.Or(o.Scope, registry.ScopeUser))
				if err != nil {
					return err
				}
				done, err := do(s)
				if done && err == nil && !slices.Contains(report.Routes, s.name) {
					report.Routes = append(report.Routes, s.name)
				}
				return err
			}))
		}
		return nil
	})
	if err != nil {
		report.Routes = nil
	}
	return report, errors.Join(append(failures, err)...)
}

func (s *site) apply(parts []part, action func(editor, *edit.Doc) error) error {
	for _, p := range parts {
		d, err := s.session.Open(p.file)
		if err == nil {
			err = action(p.editor, d)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *site) leftToDo() (steps []string) {
	if s.todo != "" && (s.check == nil || len(s.check(s)) > 0) {
		steps = append(steps, s.todo)
	}
	if outOfReach(s) {
		steps = append(steps, launchStep(s, "reads no start-up file here"))
	} else if s.shell && !shellLoaded(s) {
		steps = append(steps, "open a new terminal, so that your shell reads its start-up files")
	}
	return append(steps, "restart any harness that is running")
}

func launchStep(s *site, why string) string {
	return fmt.Sprintf(`%s %s; start it with "agentid launch %s"`, s.name, why, s.name)
}

// checkProgram refuses a path that will be gone tomorrow.
func checkProgram(m *Machine) error {
	dir := filepath.Base(filepath.Dir(m.Program))
	temporary := dir == "exe" && strings.Contains(m.Program, "go-build")
	cached := len(dir) == 66 && strings.HasSuffix(dir, "-d") // in Go's build cache
	switch {
	case temporary || cached:
		return fault.At(m.Program, 0, `this is a temporary binary of "go run"`).Try(`run "go install ." and use that agentid`)
	case m.OS == "" && !filepath.IsAbs(m.Program), strings.ContainsAny(m.Program, "\r\n"):
		return fault.New("the path of agentid must be absolute, and on one line")
	}
	return nil
}
