package hooks

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// Uninstall gives back the files as they were, keeping any edits made since. It
// finds a route wherever it was installed, and removes all of it or none. With no
// name it does every route. The shell route stays for as long as another route
// needs it.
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
	report, err := m.editEach(o, names, (*step).uninstall)
	if o.DryRun {
		return report, err
	}
	// A record that no hook keeps current would outrank the session's log.
	dir, _ := state.Find(m.Lookup)
	for _, name := range report.Routes {
		err = errors.Join(err, dir.Sessions(name).Clear())
	}
	return report, err
}

func (s *step) uninstall() error {
	labels := s.session.Labels()
	if s.scope == registry.ScopeUser {
		if local, err := s.Machine.target(s.name, registry.ScopeProject, labels); err == nil && local.installed() {
			s.todo = append(s.todo, "this project has hooks of its own; run: agentid hooks uninstall --scope project "+s.name)
		}
	}
	installs := s.installs(labels)
	s.done = len(installs) > 0 || s.installed()
	if s.err != nil || !s.done && s.name != Shell {
		return s.err
	}
	s.everyHook = len(installs) == 0 // with no install to undo, the user can only mean those
	shared := s.forgetSharing(labels)
	for _, file := range installs {
		delete(labels, labelPrefix(s.name)+file)
	}
	own := s.ownEditsEverywhere(labels, installs)
	s.forget(own)
	if _, err := s.remove(own); err != nil {
		return err
	}
	if s.leaving != nil && s.name != Shell {
		s.todo = append(s.todo, s.leaving(s.target)...)
	}
	s.nameUsersOwnHooks(own)
	if shared || len(s.sharedEdits()) > 0 {
		return s.removeUnneededShell(s.earlier)
	}
	return nil
}

func (s *step) forget(edits []fileEdit) {
	for _, e := range edits {
		delete(s.session.Labels(), s.fileLabel(e))
	}
}

// remove undoes some edits, last first, and reports whether there was any to undo.
func (s *step) remove(edits []fileEdit) (removed bool, err error) {
	for _, e := range slices.Backward(edits) {
		d, err := s.session.Open(e.file)
		if err != nil && !mayHoldOurs(e.file) {
			continue
		}
		if err != nil {
			return false, err
		}
		before := d.Text
		if err := e.remove(d); err != nil {
			return false, err
		}
		removed = removed || d.Text != before
	}
	return removed, nil
}

// mayHoldOurs is asked of a file that cannot be edited, such as a profile in
// UTF-16. An editor may have saved it so after the install.
func mayHoldOurs(file string) bool {
	data, err := textfile.Read(file, textfile.MaxSettings)
	return errors.Is(err, fs.ErrPermission) || bytes.Contains(bytes.ReplaceAll(data, []byte{0}, nil), []byte("agentid"))
}

// unreadable is true of a start-up file that install would refuse.
func unreadable(file string) bool {
	_, err := edit.Read(file)
	return err != nil && !errors.Is(err, fs.ErrPermission)
}

func (s *step) nameUsersOwnHooks(removed []fileEdit) {
	for _, e := range removed {
		if _, isHook := e.editor.(*entry); !isHook {
			continue
		}
		if d, err := s.session.Open(e.file); err == nil && e.present(d) {
			s.todo = append(s.todo, e.file+" still has a hook that you wrote; to remove that too, uninstall "+s.name+" again")
		}
	}
}

// removeUnneededShell removes the parts of the shell route that no other route
// needs. Routes that were just uninstalled may seem to be there still, in a dry run.
func (s *step) removeUnneededShell(uninstalled []string) error {
	labels := s.session.Labels()
	var needed []fileEdit
	var users []string
	for _, other := range s.targets(registry.ScopeUser, labels) {
		gone := other.name == s.name || slices.Contains(uninstalled, other.name)
		if gone || len(other.installs(labels)) == 0 && !other.installed() {
			continue
		}
		if edits := other.sharedEdits(); len(edits) > 0 {
			needed, users = append(needed, edits...), append(users, other.name)
		}
	}
	if s.name == Shell && len(users) > 0 {
		s.todo = append(s.todo, "to remove the shell route, uninstall what needs it: "+strings.Join(users, " "))
	}

	whole := s.wholeShell()
	edits := everywhere(whole, labelled(labels, s.fileLabel(fileEdit{shared: true})), s.session.NotedFiles())
	if len(users) > 0 {
		edits = slices.DeleteFunc(edits, func(e fileEdit) bool { return len(namedLike(e.file, needed)) > 0 || len(namedLike(e.file, whole)) == 0 })
	} else {
		// These are of harnesses that no longer have the route, or an adapter.
		maps.DeleteFunc(labels, func(label, _ string) bool {
			return strings.HasPrefix(label, sharesLabelKind) || strings.HasPrefix(label, labelKind) && strings.HasSuffix(label, " ")
		})
	}
	s.forget(edits)
	removed, err := s.remove(edits)
	if removed {
		s.todo = append(s.todo, shellLeaving(s.target)...)
	}
	return err
}
