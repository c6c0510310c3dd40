package hooks

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// A target is one route in one scope of one machine. It knows which files the
// route edits, and how.
type target struct {
	Machine
	*route
	adapter registry.Adapter // zero for the shell route by itself
	scope   registry.Scope
	root    string // the project's, in project scope

	// label is the key under which the journal remembers that the route is
	// installed, and installedProgram is the agentid that it has there, if any.
	label, installedProgram string

	everyShell bool  // include the files of shells that are not installed
	err        error // the first path that could not be resolved
}

const labelKind = "hooks "

func labelPrefix(name string) string { return labelKind + name + " " }

// target returns the route of a harness, or of [Shell]. labels are the journal's.
func (m *Machine) target(name string, scope registry.Scope, labels map[string]string) (t *target, err error) {
	t = &target{Machine: *m, route: &shellRoute, scope: cmp.Or(scope, registry.ScopeUser)}
	if !strings.EqualFold(name, Shell) {
		t.adapter, err = m.Registry.Find(name)
		if err != nil {
			return nil, err
		}
		t.route = routeFor(&t.adapter)
	}
	switch {
	case t.scope != registry.ScopeProject:
		err = t.scope.Validate()
	case t.project:
		t.root, err = m.place().Root()
	default:
		err = fault.New("%w: %s has no personal project file", registry.ErrUnsupportedScope, t.name).Try("run: agentid hooks install %s", t.name)
	}
	if err != nil {
		return nil, err
	}
	t.label = labelPrefix(t.name)
	if t.edits != nil {
		t.label += t.edits(t)[0].file // one harness can have several folders
	}
	t.installedProgram = labels[t.label]
	return t, nil
}

// targets returns every route that a scope has.
func (m *Machine) targets(scope registry.Scope, labels map[string]string) (all []*target) {
	for _, name := range m.names() {
		if t, err := m.target(name, scope, labels); err == nil {
			all = append(all, t)
		}
	}
	return all
}

// path resolves the first usable one of some paths in the adapter's notation.
func (t *target) path(choices ...string) string {
	path, err := paths.Expand(t.Lookup, choices...)
	if strings.HasPrefix(choices[0], "{config}") {
		path, err = t.adapter.Path(choices[0], t.Lookup)
	} else if err == nil && !filepath.IsAbs(path) {
		path = filepath.Join(t.root, path)
		err = paths.Confine(t.root, path)
	}
	t.err = cmp.Or(t.err, err)
	return path
}

// plan returns all the edits of the route.
func (t *target) plan() (edits []fileEdit, err error) {
	if t.edits != nil {
		edits = t.edits(t)
	}
	if t.shell {
		edits = slices.Concat(edits, shellEdits(t))
	}
	return edits, t.err
}

// found reports whether the harness's program or folder is on the machine.
func (t *target) found() bool {
	config, err := paths.Expand(t.Lookup, t.adapter.Config...)
	return err == nil && textfile.Exists(config) || t.onPath(t.adapter.Command)
}

// installed reports whether the route is there, by the journal or by its own
// edits: those may have been made by hand, or come with someone's dotfiles.
func (t *target) installed() bool {
	if t.installedProgram != "" || t.edits == nil {
		return t.installedProgram != ""
	}
	return slices.ContainsFunc(t.edits(t), func(e fileEdit) bool {
		if e.shared || t.err != nil {
			return false
		}
		d, err := edit.Read(e.file)
		return err == nil && e.present(d)
	})
}
