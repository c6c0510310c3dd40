package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// SkillsPath returns the absolute path of a harness's folder of skills.
func (s *Store) SkillsPath(a *registry.Adapter, scope registry.Scope) (string, error) {
	path, err := a.SkillsPath(scope, s.lookup)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	root, err := s.Root()
	return filepath.Join(root, path), err
}

// links are those from a harness's folder of skills into a store's.
type links struct {
	from, to string // to is the store's folder
	via      string // what a link says, before the skill's name
	dryRun   bool
	Outcome
}

// LinkSkills links each of the store's skills into the harness's folder, and
// removes its own links to skills that are gone.
func (s *Store) LinkSkills(a *registry.Adapter, scope registry.Scope, dryRun bool) (Outcome, error) {
	l, err := s.links(a, scope, dryRun)
	if err != nil {
		return Outcome{}, err
	}
	if s.readsSkills(a, scope, l) {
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
	_, err = state.Edit(s.lookup, dryRun, func(session *edit.Session) error { return l.sync(session, skills) })

	var exposures []exposure
	for _, path := range l.Linked {
		exposures = append(exposures, exposure{path, filepath.Join(l.to, filepath.Base(path))})
	}
	l.Notes = append(l.Notes, exposed(exposures)...)
	return l.Outcome, err
}

// UnlinkSkills undoes LinkSkills.
func (s *Store) UnlinkSkills(a *registry.Adapter, scope registry.Scope, dryRun bool) (Outcome, error) {
	l, err := s.links(a, scope, dryRun)
	if err != nil || sameFile(l.from, l.to) {
		return Outcome{}, err
	}
	_, err = state.Edit(s.lookup, dryRun, func(session *edit.Session) error { return l.sync(session, nil) })
	return l.Outcome, err
}

func (s *Store) links(a *registry.Adapter, scope registry.Scope, dryRun bool) (*links, error) {
	from, err := s.SkillsPath(a, scope)
	if err != nil {
		return nil, err
	}
	l := &links{from: from, dryRun: dryRun}
	if scope == registry.ScopeUser {
		l.to = filepath.Join(s.user, "skills")
		l.via = l.to
		return l, s.userErr
	}
	root, _ := s.Root()
	l.to = filepath.Join(root, Name, "skills")
	if err := edit.Confine(root, from); err != nil {
		return nil, err
	}
	// Relative, so that the links survive a move of the project.
	resolved, _ := edit.Resolve(from)
	l.via, err = filepath.Rel(resolved, l.to)
	return l, err
}

func (s *Store) readsSkills(a *registry.Adapter, scope registry.Scope, l *links) bool {
	if l.from == l.to || sameFile(l.from, l.to) {
		return true
	}
	usual, _ := s.lookup.Path("~/" + Name + "/skills")
	return a.Skills.Shared && (scope == registry.ScopeProject ||
		(usual == l.to || sameFile(usual, l.to)) && s.lookup.Get(a.Skills.SharedUnless) == "")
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
