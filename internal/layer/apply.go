// Package layer reads layers, the files that change the environment of an
// agent's commands, and applies them.
package layer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/shells"
)

// A Layer is one file's changes to an agent's environment.
type Layer struct {
	File    string // names it in errors; relative PATH entries start from its folder
	Project string // the project's root, if it is a project's layer

	Table                    // for every agent
	Harness map[string]Table // then for the harness with this ID
}

// A Table is a set of changes, made in the order of its fields. In a value or a
// folder, ${NAME} and ${NAME:-default} expand, and $$ is a dollar.
type Table struct {
	Unset    []string
	Env      map[string]string // set, unless pinned
	Override map[string]string // set, even if pinned
	Path     []string          // put first on PATH, once
}

// A keyError says what is wrong with one key of a layer. It holds no value.
type keyError struct {
	Key []string // such as harness, codex, env, CI
	Err error
}

func (e *keyError) Error() string { return strings.Join(e.Key, ".") + ": " + e.Err.Error() }
func (e *keyError) Unwrap() error { return e.Err }

// An Environment is what a layer is applied to. It has the rule for pins.
type Environment interface {
	// Lookup returns a variable that a value is to be made from.
	Lookup(name string) (string, bool)

	// Set sets a variable, unless it is pinned and overwrite is false.
	Set(name, value string, overwrite bool)

	Unset(name string)
}

// scratch is an Environment with no pins.
type scratch map[string]string

func (s scratch) Lookup(name string) (string, bool) { return s[name], s[name] != "" }
func (s scratch) Set(name, value string, _ bool)    { s[name] = value }
func (s scratch) Unset(name string)                 { delete(s, name) }

// check returns a *keyError for any fault that does not depend on the environment.
func (l *Layer) check() error {
	for _, harness := range append([]string{""}, slices.Sorted(maps.Keys(l.Harness))...) {
		if err := l.applyTable(scratch{}, harness); err != nil && !errors.Is(err, paths.ErrNoHome) {
			return err
		}
	}
	return nil
}

// Apply makes the layer's changes for a harness. After an error, some of them
// may have been made.
func (l *Layer) Apply(env Environment, harness string) error {
	if l.Project != "" {
		env.Set(envvar.ProjectRoot, l.Project, false)
	}
	err := l.applyTable(env, "")
	if err == nil && harness != "" {
		err = l.applyTable(env, harness)
	}
	if err != nil {
		return &fault.Error{Path: l.File, Err: err, Hint: fault.Hint(err)}
	}
	return nil
}

// applyTable applies a layer's table for one harness, or with "" for all.
func (l *Layer) applyTable(env Environment, harness string) error {
	t, prefix := l.Table, []string(nil)
	if harness != "" {
		t, prefix = l.Harness[harness], []string{"harness", harness}
	}
	e := expander{env: env, lookup: env.Lookup, prefix: prefix, definitions: make(map[string]*definition, len(t.Env)+len(t.Override))}
	for _, name := range t.Unset {
		if err := checkName(name, false); err != nil {
			return e.fail(err, "unset")
		}
		env.Unset(name)
	}
	if err := cmp.Or(e.define("env", t.Env), e.define("override", t.Override)); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(e.definitions)) {
		if err := e.settle(name); err != nil {
			return err
		}
	}
	if err := e.prepend(t.Path, filepath.Dir(l.File)); err != nil {
		return e.fail(err, "path")
	}
	return nil
}

func checkName(name string, overrides bool) error {
	switch err := shells.CheckName(name); {
	case strings.Contains(name, "*"):
		return fault.New("bad variable name: there are no wildcards").Try("name each variable")
	case err != nil:
		return fault.New("bad variable name: %v", err).Try("use a name such as MY_SETTING")
	case envvar.Key(name) == envvar.Stamp || envvar.Key(name) == envvar.Shell:
		return fault.New("agentid keeps %s for itself", name).Try("remove it")
	case slices.Contains([]string{"HOME", "USERPROFILE", "AGENTS_HOME", "XDG_STATE_HOME"}, envvar.Key(name)):
		return fault.New("agentid finds layers and approvals by %s, so a layer cannot change it", name).Try("change it where you start the harness")
	case envvar.Key(name) == envvar.Path && !overrides:
		return fault.New("PATH is always set, and every program needs it").Try(`add folders with path = ["bin"], before any [table]`)
	}
	return nil
}

// prepend puts folders first on PATH, and leaves each entry there once.
func (e *expander) prepend(entries []string, base string) error {
	var dirs []string
	for _, entry := range entries {
		dir, err := e.expand(entry)
		if err != nil {
			return err
		}
		switch first, _, _ := strings.Cut(dir, "/"); {
		case dir == "":
			continue
		case first == "~":
			dir, err = paths.Expand(e.env.Lookup, dir)
			if err != nil {
				return err
			}
		case !filepath.IsAbs(dir):
			dir = filepath.Join(base, dir)
		}
		if strings.ContainsRune(dir, filepath.ListSeparator) {
			return fault.New("a folder on PATH cannot have %q in its name", filepath.ListSeparator).Try("give each folder as an item of its own")
		}
		dirs = append(dirs, filepath.Clean(dir))
	}
	if len(dirs) == 0 && e.definitions[envvar.Path] == nil {
		return nil
	}
	path, _ := e.env.Lookup(envvar.Path)
	path = paths.JoinList(paths.Unique(append(dirs, filepath.SplitList(path)...)))
	if err := shells.CheckValue(path); err != nil {
		return fmt.Errorf("PATH: %w", err)
	}
	e.env.Set(envvar.Path, path, true)
	return nil
}
