// Package store reads the .agents folders: the user's, and the nearest
// project's. They hold adapters, layers, context and skills, all as data.
package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentid/agentid/registry"
)

// Name is the name of the folder.
const Name = ".agents"

// A Store is the folders that apply in one working directory.
type Store struct {
	lookup registry.Lookup
	dir    string

	user    string // empty if userErr is set
	userErr error

	project       string
	projectSought bool
}

// Open returns the store for a working directory, which may be empty if there
// is none. It reads nothing yet.
func Open(lookup registry.Lookup, dir string) *Store {
	s := &Store{lookup: lookup, dir: dir}
	s.user, s.userErr = lookup.Path("$AGENTS_HOME", "~/"+Name)
	return s
}

// Project returns the nearest folder, from the working directory up, that has a
// .agents of its own, or "". The user's own .agents is never a project's.
func (s *Store) Project() string {
	if !s.projectSought {
		s.projectSought = true
		s.project = s.projectAt(s.dir)
	}
	return s.project
}

func (s *Store) projectAt(dir string) string {
	return nearest(dir, Name, func(dir string, info fs.FileInfo) bool { return info.IsDir() && !s.isUsers(dir, info) })
}

// Root returns the folder that project scope means: Project, else the top of the
// git work tree, else the working directory.
func (s *Store) Root() (string, error) {
	root := s.Project()
	if root == "" {
		root = nearest(s.dir, ".git", func(dir string, _ fs.FileInfo) bool { return !s.isHome(dir) })
	}
	switch {
	case root != "":
		return root, nil
	case s.dir == "":
		return "", errors.New("the working directory does not exist")
	case s.isHome(s.dir):
		return "", errors.New("the home folder is not a project")
	}
	return s.dir, nil
}

// nearest returns the first folder, from dir up, with an acceptable entry of
// that name. If accept is nil, any will do.
func nearest(dir, name string, accept func(dir string, info fs.FileInfo) bool) string {
	for ; dir != ""; dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && (accept == nil || accept(dir, info)) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

func (s *Store) isUsers(dir string, agents fs.FileInfo) bool {
	user, _ := os.Stat(s.user)
	return os.SameFile(agents, user) || s.isHome(dir)
}

func (s *Store) isHome(dir string) bool {
	home, _ := s.lookup.Path("~")
	return sameFile(dir, home)
}

func sameFile(a, b string) bool {
	infoA, _ := os.Stat(a)
	infoB, _ := os.Stat(b)
	return os.SameFile(infoA, infoB)
}
