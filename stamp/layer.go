package stamp

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/registry"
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

// A KeyError says what is wrong with one key of a layer. It holds no value.
type KeyError struct {
	Key []string // such as harness, codex, env, CI
	Err error
}

func (e *KeyError) Error() string { return strings.Join(e.Key, ".") + ": " + e.Err.Error() }
func (e *KeyError) Unwrap() error { return e.Err }

// Check returns a [*KeyError] for a fault in any of the layer's tables that
// does not depend on the environment.
func (l *Layer) Check() error {
	for _, harness := range append([]string{""}, slices.Sorted(maps.Keys(l.Harness))...) {
		d := draft{env: Env{}, ours: map[string]bool{}, read: map[string]bool{}}
		if err := d.applyTable(l, harness, false); err != nil && !errors.Is(err, registry.ErrNoHome) {
			return err
		}
	}
	return nil
}

// apply applies a layer whole, or not at all.
func (d *draft) apply(l *Layer, harness string, force bool) error {
	next := *d
	next.env, next.ours = d.env.clone(), maps.Clone(d.ours)
	if l.Project != "" {
		next.set(ProjectRootVar, l.Project, force)
	}
	err := next.applyTable(l, "", force)
	if err == nil && harness != "" {
		err = next.applyTable(l, harness, force)
	}
	if err != nil {
		return &fault.Error{Path: l.File, Err: err, Hint: fault.Hint(err)}
	}
	*d = next
	return nil
}

// applyTable applies a layer's table for one harness, or with "" for all.
func (d *draft) applyTable(l *Layer, harness string, force bool) error {
	t, prefix := l.Table, []string(nil)
	if harness != "" {
		t, prefix = l.Harness[harness], []string{"harness", harness}
	}
	e := expander{draft: d, force: force, prefix: prefix, definitions: make(map[string]*definition, len(t.Env)+len(t.Override))}
	for _, name := range t.Unset {
		if err := checkName(name, false); err != nil {
			return e.fail(err, "unset")
		}
		d.unset(d.spelt(name))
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

// spelt returns the key of a layer's name, and keeps its spelling: Windows does
// not mind letter case, but Git Bash and Terraform do.
func (d *draft) spelt(name string) string {
	k := key(name)
	if k != name && k != pathVar {
		if d.spelling == nil {
			d.spelling = map[string]string{}
		}
		d.spelling[k] = name
	}
	return k
}

func checkName(name string, overrides bool) error {
	switch err := shells.CheckName(name); {
	case strings.Contains(name, "*"):
		return fault.New("bad variable name: there are no wildcards").Try("name each variable")
	case err != nil:
		return fault.New("bad variable name: %v", err).Try("use a name such as MY_SETTING")
	case key(name) == RecordVar || key(name) == registry.ShellVar:
		return fault.New("agentid keeps %s for itself", name).Try("remove it")
	case slices.Contains([]string{"HOME", "USERPROFILE", "AGENTS_HOME", "XDG_STATE_HOME"}, key(name)):
		return fault.New("agentid finds layers and approvals by %s, so a layer cannot change it", name).Try("change it where you start the harness")
	case key(name) == pathVar && !overrides:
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
			if dir, err = registry.Lookup(e.env.Lookup).Path(dir); err != nil {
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
	if len(dirs) == 0 && !e.ours[pathVar] {
		return nil
	}
	path := joinPath(unique(append(dirs, filepath.SplitList(e.env[pathVar])...)))
	if err := shells.CheckValue(path); err != nil {
		return fmt.Errorf("PATH: %w", err)
	}
	e.set(pathVar, path, true)
	return nil
}
