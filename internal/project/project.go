// Package project finds the .agents folders that apply in a working directory,
// and keeps the approvals of a project's files.
package project

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// Name is the name of the folder.
const Name = ".agents"

// A Place is a working directory and the user who works in it.
type Place struct {
	Lookup registry.Lookup
	Dir    string // without links; empty if it does not exist
}

// At returns the place of a folder, which may be relative or lead through links.
// Approvals are kept by real path.
func At(lookup registry.Lookup, dir string) (Place, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return Place{Lookup: lookup}, err
	}
	resolved, err := paths.Real(absolute)
	return Place{lookup, resolved}, fault.In(dir, err)
}

// User returns the user's own .agents folder, which need not exist.
func (p Place) User() (string, error) { return paths.Expand(p.Lookup, "$AGENTS_HOME", "~/"+Name) }

// Projects returns each folder that has a .agents of its own, from the working
// directory up. The user's own .agents is never a project's.
func (p Place) Projects() (dirs []string) {
	for dir := range paths.Upward(p.Dir) {
		if p.isProject(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Stack returns the folders whose .agents apply, outermost first: those from the
// repository's root down to the working directory. Where the repository has none,
// or there is no repository, it has those of the folders above.
func (p Place) Stack() (dirs []string) {
	for checkout := range p.Checkouts() {
		dirs = slices.DeleteFunc(checkout.Dirs, func(dir string) bool { return !p.isProject(dir) })
		if len(dirs) > 0 {
			break
		}
	}
	slices.Reverse(dirs)
	return dirs
}

func (p Place) isProject(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, Name))
	return err == nil && info.IsDir() && !p.IsUsers(dir)
}

// IsUsers reports whether the .agents of a folder is the user's own, and so no project's.
func (p Place) IsUsers(dir string) bool {
	user, _ := p.User()
	return p.isHome(dir) || paths.Same(filepath.Join(dir, Name), user)
}

// Nearest returns the first of Projects, or "".
func (p Place) Nearest() string { return cmp.Or(p.Projects()...) }

// Repository returns the top of the git work tree, or "".
func (p Place) Repository() string { return p.CheckoutOf(p.Dir).Root }

// Root returns the folder that project scope means: Nearest, else Repository,
// else the working directory.
func (p Place) Root() (string, error) {
	switch root := cmp.Or(p.Nearest(), p.Repository()); {
	case root != "":
		return root, nil
	case p.Dir == "":
		return "", errors.New("the working directory does not exist")
	case p.isHome(p.Dir):
		return "", errors.New("the home folder is not a project")
	}
	return p.Dir, nil
}

// SetUpFor returns the harnesses whose files the project has.
func (p Place) SetUpFor(harnesses *registry.Registry) (ids []string) {
	root, err := p.Root()
	if err != nil {
		return nil
	}
	for _, a := range harnesses.Adapters() {
		if slices.ContainsFunc(a.Signs, func(sign string) bool { return textfile.Exists(filepath.Join(root, sign)) }) {
			ids = append(ids, a.ID)
		}
	}
	return ids
}

func (p Place) isHome(dir string) bool {
	home, _ := paths.Expand(p.Lookup, "~")
	return dir == home || paths.Same(dir, home)
}
