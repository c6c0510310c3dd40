package registry

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// A Scope says whose files are meant.
type Scope string

// The two scopes.
const (
	ScopeProject Scope = "project"
	ScopeUser    Scope = "user"
)

var (
	// ErrUnsupportedScope is wrapped by the error for a scope that does not
	// exist, or in which a harness has no such folder.
	ErrUnsupportedScope = errors.New("unsupported scope")

	// ErrNoHome is returned for a user's path when there is no home folder.
	ErrNoHome = errors.New("no home folder: HOME (USERPROFILE on Windows) must be an absolute path")
)

// Validate returns an error wrapping [ErrUnsupportedScope] unless s is a scope.
func (s Scope) Validate() error {
	if s != ScopeProject && s != ScopeUser {
		return fmt.Errorf("%w %q: use user or project", ErrUnsupportedScope, s)
	}
	return nil
}

// SkillsPath returns the harness's folder of skills: relative to the project
// for [ScopeProject], absolute for [ScopeUser].
func (a *Adapter) SkillsPath(scope Scope, lookup Lookup) (string, error) {
	if err := scope.Validate(); err != nil {
		return "", err
	}
	path := a.Skills.Project
	if scope == ScopeUser {
		path = a.Skills.User
	}
	if path == "" {
		return "", fmt.Errorf("%w: %s has no known %s folder for skills", ErrUnsupportedScope, a.ID, scope)
	}
	return a.Path(path, lookup)
}

// Path resolves one of the adapter's paths; see [Adapter] for their forms.
func (a *Adapter) Path(path string, lookup Lookup) (string, error) {
	if first, rest, _ := strings.Cut(path, "/"); first == "{config}" {
		dir, err := lookup.Path(a.Config...)
		if err != nil {
			return "", err
		}
		return filepath.Join(dir, rest), nil
	}
	return lookup.Path(path)
}

// Path resolves the first of the paths that can be: a leading "~" is the home
// folder, and a leading "$NAME" that variable. Either must be absolute, or a
// file of the user's would be looked for in whatever folder is current.
func (lookup Lookup) Path(paths ...string) (string, error) {
	err := errors.New("no folder is known")
	for _, path := range paths {
		first, rest, _ := strings.Cut(path, "/")
		switch {
		case first == "~":
			home := lookup.Get("HOME")
			if runtime.GOOS == "windows" {
				home = lookup.Get("USERPROFILE")
			}
			if !filepath.IsAbs(home) {
				return "", ErrNoHome
			}
			return filepath.Join(home, rest), nil
		case strings.HasPrefix(first, "$"):
			dir := lookup.Get(first[1:])
			if filepath.IsAbs(dir) {
				return filepath.Join(dir, rest), nil
			}
			err = errors.New(first[1:] + " must be an absolute path")
			// The XDG specification says to ignore a relative value.
			if dir != "" && !strings.HasPrefix(first, "$XDG_") {
				return "", err
			}
		default:
			return filepath.FromSlash(path), nil
		}
	}
	return "", err
}
