package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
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
		if names = inScope(m.foundOrInstalled(), o.Scope); len(names) == 0 {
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

// Uninstall gives back the files as they were, keeping any edits made since.
// With no name it does every route. The shell route stays for as long as another
// route needs it.
func (m *Machine) Uninstall(o Options, names ...string) (Report, error) {
	if len(names) == 0 {
		names = inScope(m.names(), o.Scope)
	}
	var todo, neededBy []string
	var shellNamed bool
	report, err := m.each(o, names, func(s *site) (bool, error) {
		was := s.installed()
		if project, err := m.site(s.session, s.name, registry.ScopeProject); err == nil && s.scope == registry.ScopeUser && project.installed() {
			todo = append(todo, "this project has hooks of its own; run: agentid hooks uninstall --scope project "+s.name)
		}
		if !was && s.name != Shell {
			return false, s.err
		}
		s.everyShell = true
		parts, err := s.plan()
		if err != nil {
			return false, err
		}
		if s.leaving != nil {
			todo = append(todo, s.leaving(s)...)
		}
		delete(s.session.Labels(), s.label())
		slices.Reverse(parts)
		own := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.shared })
		if err := s.apply(own, editor.remove); err != nil {
			return false, err
		}
		// A record that no hook keeps current would outrank the session's log.
		if dir, _ := state.Find(m.Lookup); !o.DryRun {
			if err := dir.Sessions(s.name).Clear(); err != nil {
				return false, err
			}
		}
		var needed map[string]bool
		needed, neededBy = s.sharedFilesInUse()
		shellNamed = shellNamed || s.name == Shell
		return was, s.apply(slices.DeleteFunc(parts, func(p part) bool { return needed[p.file] || s.unreadable(p) }), editor.remove)
	})
	if shellNamed && len(neededBy) > 0 {
		todo = append(todo, "to remove the shell route, uninstall what needs it: "+strings.Join(neededBy, " "))
	}
	report.Todo = todo
	return report, err
}

func (m *Machine) foundOrInstalled() (names []string) {
	all, err := m.Status()
	if err != nil {
		return m.Found() // so that the install meets the same error, and reports it
	}
	for _, h := range all {
		names = append(names, h.Name)
	}
	return slices.Compact(names)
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

// unreadable is true of a start-up file that install would have refused, such as
// a profile in UTF-16. It cannot hold our block.
func (s *site) unreadable(p part) bool {
	_, err := s.session.Open(p.file)
	return err != nil && !errors.Is(err, fs.ErrPermission)
}

// sharedFilesInUse returns the files of the shell route that any installed route
// needs, and the names of those routes.
func (s *site) sharedFilesInUse() (needed map[string]bool, by []string) {
	needed = map[string]bool{}
	labels := slices.Collect(maps.Keys(s.session.Labels()))
	for _, name := range s.names() {
		other, err := s.site(s.session, name, registry.ScopeUser)
		labelled := slices.ContainsFunc(labels, func(label string) bool { return strings.HasPrefix(label, labelPrefix(name)) })
		if err != nil || !labelled && !other.installed() {
			continue
		}
		other.everyShell = true
		parts, _ := other.plan()
		for _, p := range parts {
			if p.shared {
				needed[p.file], by = true, append(by, name)
			}
		}
	}
	return needed, slices.Compact(by)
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
