package hooks

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/program"
	"github.com/agentid/agentid/registry"
)

// Status reports on each harness that is found or has hooks. It changes nothing.
func (m *Machine) Status() (all []Health, err error) {
	m = m.withDefaults()
	labels, err := edit.ReadLabels(m.Lookup)
	if err != nil {
		return nil, err
	}
	for _, user := range m.targets(registry.ScopeUser, labels) {
		local, err := m.target(user.name, registry.ScopeProject, labels)
		inProject := err == nil && local.installed()
		if user.installed() || user.found() && !inProject {
			all = append(all, user.health(labels))
		}
		if inProject {
			all = append(all, local.health(labels))
		}
	}
	return all, nil
}

// Delivers reports whether a hook will give the harness its context if it is
// started with these arguments.
func (m *Machine) Delivers(harness string, args []string) bool {
	m = m.withDefaults()
	labels, _ := edit.ReadLabels(m.Lookup)
	return slices.ContainsFunc([]registry.Scope{registry.ScopeUser, registry.ScopeProject}, func(scope registry.Scope) bool {
		t, err := m.target(harness, scope, labels)
		if err != nil || t.edits == nil || t.noContext || t.err != nil || slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(t.bypass, arg) }) {
			return false
		}
		t.Program = cmp.Or(t.installedProgram, t.Program)
		return len(t.inspect(t.edits(t)[:1], true, labels)) == 0 &&
			(t.check == nil || !slices.ContainsFunc(t.check(t), func(p Problem) bool { return p.noContext }))
	})
}

func (t *target) health(labels map[string]string) Health {
	h := Health{Name: t.name, Scope: t.scope, Route: t.how, Installed: t.installed(), Tested: t.adapter.ID == "" || t.adapter.Verified == registry.Ran}
	h.Problems = append([]Problem{}, t.problems(labels)...)
	h.Verdict = gravest(h.Problems)
	if h.Verdict == UseLaunch {
		h.Route = byLaunch
	}
	return h
}

func (t *target) problems(labels map[string]string) []Problem {
	// A route is judged by the agentid that it runs, which need not be this one.
	t.Program = cmp.Or(t.installedProgram, t.Program)
	edits, err := t.plan()
	switch {
	case t.needsLaunch():
		return []Problem{useLaunch(t, "its commands offer no way in")}
	case !t.installed():
		return []Problem{toDo("not installed", t.reinstall())}
	case err != nil:
		return []Problem{problemOf(err)}
	}
	problems := t.inspect(edits, t.installedProgram != "", labels)
	if t.check != nil {
		problems = append(problems, t.check(t)...)
	}
	if outOfReach(t) {
		problems = append(problems, useLaunch(t, "its commands read no start-up file here"))
	} else if t.shell && !shellLoaded(t) {
		problems = append(problems, toDo("the shell route is not loaded in this shell", "open a new terminal, so that your shell reads its start-up files"))
	}
	return problems
}

func (t *target) reinstall() string {
	if t.scope == registry.ScopeProject {
		return "run: agentid hooks install " + t.name + " --scope project"
	}
	return "run: agentid hooks install " + t.name
}

// inspect compares the edits with the files. Unless whole is set, any may be absent.
func (t *target) inspect(edits []fileEdit, whole bool, labels map[string]string) (problems []Problem) {
	add := func(p Problem) {
		if !slices.Contains(problems, p) {
			problems = append(problems, p)
		}
	}
	checkProgram := func(path string) {
		if filepath.IsAbs(path) && !runnable(path) {
			add(broken("the binary has moved: "+path+" cannot be run", t.reinstall()))
		}
	}
	for _, e := range edits {
		d, err := edit.Read(e.file)
		if err == nil {
			err = e.check(d)
		}
		hook, isEntry := e.editor.(*entry)
		text, isGenerated := e.editor.(generated)
		switch {
		case err != nil:
			add(problemOf(err))
		case d.Signed() && !e.present(d):
			add(toDo(e.file+" is signed, so agentid left it alone", `add the lines that "agentid hooks install shell" shows, and sign it again`))
		case !e.present(d):
			if whole {
				add(broken(e.file+": agentid's part is missing", t.reinstall()))
			}
		case isEntry:
			for _, path := range hook.programs(d) {
				checkProgram(path)
			}
		case isGenerated && d.Text == string(text):
			checkProgram(t.Program)
		case isGenerated && (whole || !e.shared) && !t.writtenByAnother(d, e, labels):
			add(broken(e.file+": out of date", t.reinstall()))
		}
	}
	return problems
}

// writtenByAnother reports whether a shared script differs only because another
// route was installed later, from another copy of agentid that still runs.
func (t *target) writtenByAnother(d *edit.Doc, e fileEdit, labels map[string]string) bool {
	for label, path := range labels {
		other := *t
		other.Program = path
		if e.shared && strings.HasPrefix(label, labelKind) && runnable(path) {
			if edits, _ := other.plan(); slices.Contains(edits, fileEdit{e.file, true, generated(d.Text)}) {
				return true
			}
		}
	}
	return false
}

func runnable(path string) bool {
	_, err := program.Find(path, "")
	return err == nil
}
