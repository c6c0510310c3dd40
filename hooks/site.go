package hooks

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/registry"
)

// A site is one route in one scope of one machine.
type site struct {
	Machine
	*route
	adapter registry.Adapter // zero for the shell route by itself
	scope   registry.Scope
	session *edit.Session

	everyShell bool  // include the files of shells that are not installed
	err        error // the first path that could not be resolved
	firstFile  string
}

func (m *Machine) site(session *edit.Session, name string, scope registry.Scope) (*site, error) {
	s := &site{Machine: *m, route: routeFor(Shell), scope: scope, session: session}
	if !strings.EqualFold(name, Shell) {
		var err error
		if s.adapter, err = m.registry().Find(name); err != nil {
			return nil, err
		}
		if s.route = routeFor(s.adapter.ID); s.parts == nil && newGate(s.adapter).shut() {
			s.route = &route{name: s.name, how: ByLaunch}
		}
	}
	switch {
	case scope != registry.ScopeProject:
		return s, scope.Validate()
	case !s.project:
		return nil, fault.New("%w: %s has no personal project file, and hooks hold this machine's paths", registry.ErrUnsupportedScope, s.name).
			Try("run: agentid hooks install %s", s.name)
	case m.Project == "":
		return nil, fault.New("project scope needs a project")
	}
	return s, nil
}

// path resolves the first usable one of some paths in the adapter's notation.
func (s *site) path(paths ...string) string {
	path, err := s.Lookup.Path(paths...)
	if strings.HasPrefix(paths[0], "{config}") {
		path, err = s.adapter.Path(paths[0], s.Lookup)
	} else if err == nil && !filepath.IsAbs(path) {
		path = filepath.Join(s.Project, path)
		err = edit.Confine(s.Project, path)
	}
	s.err = cmp.Or(s.err, err)
	return path
}

// plan returns all the parts of the route.
func (s *site) plan() (parts []part, err error) {
	if s.parts != nil {
		parts = s.parts(s)
	}
	if s.shell {
		parts = slices.Concat(parts, shellParts(s))
	}
	return parts, s.err
}

// label is the key under which the journal remembers that the route is
// installed, and with which program. One harness can have several folders.
func (s *site) label() string {
	if s.parts != nil && s.firstFile == "" {
		s.firstFile = s.parts(s)[0].file
	}
	return labelPrefix(s.name) + s.firstFile
}

const labelKind = "hooks "

func labelPrefix(name string) string { return labelKind + name + " " }

// installed reports whether the route is there, by the journal or by its own
// parts: those may have been written by hand, or come with someone's dotfiles.
func (s *site) installed() bool {
	if _, ok := s.session.Labels()[s.label()]; ok || s.parts == nil {
		return ok
	}
	return slices.ContainsFunc(s.parts(s), func(p part) bool {
		d, err := s.session.Open(p.file)
		return !p.shared && s.err == nil && err == nil && p.present(d)
	})
}
