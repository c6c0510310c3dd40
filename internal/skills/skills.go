// Package skills links the skills of a .agents folder into a harness's own.
package skills

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/gitignore"
	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// Path returns the absolute path of a harness's folder of skills.
func Path(place project.Place, a *registry.Adapter, scope registry.Scope) (string, error) {
	path, err := a.SkillsPath(scope, place.Lookup)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	root, err := place.Root()
	return filepath.Join(root, path), err
}

// An Outcome is what Link or Unlink did.
type Outcome struct {
	Linked, Unlinked []string
	Notes            []error // what the user should know; none is a failure
}

// links are those from a harness's folder of skills into a store's.
type links struct {
	from, to string // to is the store's folder
	via      string // what a link says, before the skill's name
	dryRun   bool
	Outcome
}

// Link links each of the store's skills into the harness's folder, and
// removes its own links to skills that are gone.
func Link(place project.Place, a *registry.Adapter, scope registry.Scope, dryRun bool) (Outcome, error) {
	l, err := newLinks(place, a, scope, dryRun)
	if err != nil {
		return Outcome{}, err
	}
	if readsSkills(place, a, scope, l) {
		return Outcome{Notes: []error{fault.New("%s reads %s itself", a.ID, l.to)}}, nil
	}
	var skills []string
	for _, entry := range textfile.List(l.to) {
		if !strings.HasPrefix(entry.Name(), ".") && textfile.Exists(filepath.Join(l.to, entry.Name(), "SKILL.md")) {
			skills = append(skills, entry.Name())
		}
	}
	if len(skills) == 0 {
		l.Notes = append(l.Notes, fault.At(l.to, 0, "no skills").Try("a skill is a folder there with a SKILL.md"))
	}
	_, err = edit.Reversibly(place.Lookup, dryRun, func(session *edit.Session) error { return l.sync(session, skills) })

	var exposures []gitignore.Reference
	for _, path := range l.Linked {
		exposures = append(exposures, gitignore.Reference{File: path, Source: filepath.Join(l.to, filepath.Base(path))})
	}
	l.Notes = append(l.Notes, gitignore.Check(exposures...)...)
	return l.Outcome, err
}

// Unlink undoes Link.
func Unlink(place project.Place, a *registry.Adapter, scope registry.Scope, dryRun bool) (Outcome, error) {
	l, err := newLinks(place, a, scope, dryRun)
	if err != nil || paths.Same(l.from, l.to) {
		return Outcome{}, err
	}
	_, err = edit.Reversibly(place.Lookup, dryRun, func(session *edit.Session) error { return l.sync(session, nil) })
	return l.Outcome, err
}

func newLinks(place project.Place, a *registry.Adapter, scope registry.Scope, dryRun bool) (*links, error) {
	from, err := Path(place, a, scope)
	if err != nil {
		return nil, err
	}
	l := &links{from: from, dryRun: dryRun}
	if scope == registry.ScopeUser {
		user, err := place.User()
		l.to = filepath.Join(user, "skills")
		l.via = l.to
		return l, err
	}
	root, _ := place.Root()
	l.to = filepath.Join(root, project.Name, "skills")
	if err := paths.Confine(root, from); err != nil {
		return nil, err
	}
	// Relative, so that the links survive a move of the project.
	resolved, _ := paths.Resolve(from)
	l.via, err = filepath.Rel(resolved, l.to)
	return l, err
}

func readsSkills(place project.Place, a *registry.Adapter, scope registry.Scope, l *links) bool {
	if l.from == l.to || paths.Same(l.from, l.to) {
		return true
	}
	usual, _ := paths.Expand(place.Lookup, "~/"+project.Name+"/skills")
	return a.Skills.Shared && (scope == registry.ScopeProject ||
		(usual == l.to || paths.Same(usual, l.to)) && place.Lookup.Get(a.Skills.SharedUnless) == "")
}

// sync leaves a link for each of the skills, which are sorted, and none of ours
// for any other. The journal lists ours, to tell them from the same links made
// by hand. A dead link into the store goes either way.
func (l *links) sync(session *edit.Session, skills []string) error {
	label := "skills " + l.from
	made := strings.Split(session.Labels()[label], "/")
	var ours []string
	taken := map[string]bool{}
	for _, entry := range textfile.List(l.from) {
		name, path := entry.Name(), filepath.Join(l.from, entry.Name())
		target, _ := os.Readlink(path)
		intoStore := target == filepath.Join(l.via, name) || target == filepath.Join(l.to, name)
		_, wanted := slices.BinarySearch(skills, name)
		_, mine := slices.BinarySearch(made, name)
		switch taken[name] = true; {
		case wanted && !intoStore:
			l.Notes = append(l.Notes, fault.At(path, 0, "is your own, so the store's skill of that name is not linked"))
		case wanted && mine:
			ours = append(ours, name)
		case !wanted && intoStore && !mine && textfile.Exists(path):
			l.Notes = append(l.Notes, fault.At(path, 0, "left alone: agentid has no record of making this link").Try("if the project has moved since, remove it yourself"))
		case !wanted && intoStore:
			if err := l.change(path, &l.Unlinked, func() error { return os.Remove(path) }); err != nil {
				return err
			}
		}
	}
	for _, name := range skills {
		if taken[name] {
			continue
		}
		path := filepath.Join(l.from, name)
		if len(l.Linked) == 0 {
			if err := session.MakeDir(l.from); err != nil {
				return err
			}
		}
		err := l.change(path, &l.Linked, func() error { return linkFolder(filepath.Join(l.via, name), filepath.Join(l.to, name), path) })
		if err != nil {
			return err
		}
		ours = append(ours, name)
	}
	slices.Sort(ours)
	if session.Labels()[label] = strings.Join(ours, "/"); len(skills) == 0 {
		delete(session.Labels(), label)
	}
	return nil
}

func (l *links) change(path string, done *[]string, do func() error) error {
	if !l.dryRun {
		if err := do(); err != nil {
			return fault.In(path, err)
		}
	}
	*done = append(*done, path)
	return nil
}
