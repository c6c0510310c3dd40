package hooks

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
)

// Uninstall gives back the files as they were, keeping any edits made since.
// With no name it does every route. The shell route stays for as long as another
// route needs it.
func (m *Machine) Uninstall(o Options, names ...string) (Report, error) {
	m = m.withDefaults()
	if len(names) == 0 {
		for _, t := range m.targets(o.Scope, nil) {
			names = append(names, t.name)
		}
	}
	// The shell route goes last, when it is known what still needs it.
	names = slices.Clone(names)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, Shell) }); i >= 0 {
		names = append(slices.Delete(names, i, i+1), Shell)
	}
	var todo []string
	gone := map[string]bool{}
	report, err := m.editEach(o, names, func(session *edit.Session, t *target) (bool, error) {
		if local, err := m.target(t.name, registry.ScopeProject, session.Labels()); err == nil && t.scope == registry.ScopeUser && local.installed() {
			todo = append(todo, "this project has hooks of its own; run: agentid hooks uninstall --scope project "+t.name)
		}
		was := t.installed()
		if !was && t.name != Shell {
			return false, t.err
		}
		if t.leaving != nil {
			todo = append(todo, t.leaving(t)...)
		}
		delete(session.Labels(), t.label)
		gone[t.label] = true
		needed, by := m.sharedFilesInUse(session.Labels(), gone)
		if t.name == Shell && len(by) > 0 {
			todo = append(todo, "to remove the shell route, uninstall what needs it: "+strings.Join(by, " "))
		}
		err := t.uninstall(session, needed, o.DryRun)
		gone[t.label] = err == nil
		return was, err
	})
	report.Todo = todo
	return report, err
}

// uninstall undoes the route's edits, except in the files that are still needed.
func (t *target) uninstall(session *edit.Session, needed map[string]bool, dryRun bool) error {
	t.everyShell = true
	edits, err := t.plan()
	if err != nil {
		return err
	}
	slices.Reverse(edits)
	edits = slices.DeleteFunc(edits, func(e fileEdit) bool { return e.shared && (needed[e.file] || unreadable(e.file)) })
	if err := apply(session, edits, editor.remove); err != nil || dryRun {
		return err
	}
	// A record that no hook keeps current would outrank the session's log.
	dir, _ := state.Find(t.Lookup)
	return dir.Sessions(t.name).Clear()
}

// unreadable is true of a start-up file that install would have refused, such as
// a profile in UTF-16. It cannot hold our block.
func unreadable(file string) bool {
	_, err := edit.Read(file)
	return err != nil && !errors.Is(err, fs.ErrPermission)
}

// sharedFilesInUse returns the files of the shell route that any installed route
// needs, and the names of those routes. gone has the labels of routes that are
// still on disk, but are being uninstalled.
func (m *Machine) sharedFilesInUse(labels map[string]string, gone map[string]bool) (needed map[string]bool, by []string) {
	needed = map[string]bool{}
	keys := slices.Collect(maps.Keys(labels))
	for _, t := range m.targets(registry.ScopeUser, labels) {
		labelled := slices.ContainsFunc(keys, func(label string) bool { return strings.HasPrefix(label, labelPrefix(t.name)) })
		if !labelled && (gone[t.label] || !t.installed()) {
			continue
		}
		t.everyShell = true
		edits, _ := t.plan()
		for _, e := range edits {
			if e.shared {
				needed[e.file], by = true, append(by, t.name)
			}
		}
	}
	return needed, slices.Compact(by)
}
