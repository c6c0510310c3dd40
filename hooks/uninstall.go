package hooks

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
)

// Uninstall gives back the files as they were, keeping any edits made since.
// With no name it does every route. The shell route stays for as long as another
// route needs it.
func (m *Machine) Uninstall(o Options, names ...string) (Report, error) {
	if len(names) == 0 {
		names = inScope(m.names(), o.Scope)
	}
	// The shell route goes last, when it is known what still needs it.
	names = slices.Clone(names)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, Shell) }); i >= 0 {
		names = append(slices.Delete(names, i, i+1), Shell)
	}
	var todo []string
	report, err := m.each(o, names, func(s *site) (bool, error) {
		was := s.installed()
		todo = append(todo, s.leftAfterUninstall(was)...)
		if !was && s.name != Shell {
			return false, s.err
		}
		return was, s.uninstall(o.DryRun)
	})
	report.Todo = todo
	return report, err
}

func (s *site) uninstall(dryRun bool) error {
	s.everyShell = true
	parts, err := s.plan()
	if err != nil {
		return err
	}
	delete(s.session.Labels(), s.label())
	slices.Reverse(parts)
	own := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.shared })
	if err := s.apply(own, editor.remove); err != nil {
		return err
	}
	// A record that no hook keeps current would outrank the session's log.
	if dir, _ := state.Find(s.Lookup); !dryRun {
		if err := dir.Sessions(s.name).Clear(); err != nil {
			return err
		}
	}
	needed, _ := s.sharedFilesInUse()
	return s.apply(slices.DeleteFunc(parts, func(p part) bool { return needed[p.file] || s.unreadable(p) }), editor.remove)
}

func (s *site) leftAfterUninstall(installed bool) (steps []string) {
	if installed && s.leaving != nil {
		steps = s.leaving(s)
	}
	if project, err := s.site(s.session, s.name, registry.ScopeProject); err == nil && s.scope == registry.ScopeUser && project.installed() {
		steps = append(steps, "this project has hooks of its own; run: agentid hooks uninstall --scope project "+s.name)
	}
	if s.name == Shell {
		_, by := s.sharedFilesInUse()
		if by = slices.DeleteFunc(by, func(name string) bool { return name == Shell }); len(by) > 0 {
			steps = append(steps, "to remove the shell route, uninstall what needs it: "+strings.Join(by, " "))
		}
	}
	return steps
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
