package stamp

import (
	"maps"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/shells"
)

// Env is an environment. On Windows, where case does not matter, its names are
// upper case.
type Env map[string]string

// NewEnv reads "NAME=value" entries, as os.Environ returns them.
func NewEnv(entries []string) Env {
	env := make(Env, len(entries))
	// Backwards, since the first of two entries is the one that programs see.
	for _, entry := range slices.Backward(entries) {
		// Windows has names that start with "=".
		if i := strings.IndexByte(entry[min(1, len(entry)):], '=') + 1; i > 0 {
			env[envvar.Key(entry[:i])] = entry[i+1:]
		}
	}
	return env
}

// Lookup is like os.LookupEnv.
func (e Env) Lookup(name string) (string, bool) {
	value, ok := e[envvar.Key(name)]
	return value, ok
}

// With returns a copy of the environment with the changes made.
func (e Env) With(changes []shells.Change) Env {
	next := e.clone()
	for _, c := range changes {
		if c.Unset {
			delete(next, envvar.Key(c.Name))
		} else {
			next[envvar.Key(c.Name)] = c.Value
		}
	}
	return next
}

func (e Env) clone() Env {
	if e == nil {
		return Env{}
	}
	return maps.Clone(e)
}

// diff returns the changes from one environment to another, and sets the
// variables of always even if they have not changed. The order is settled: what
// is unset, the identity, the rest by name, and the record.
func diff(from, to Env, always map[string]bool) []shells.Change {
	var changes []shells.Change
	for name := range from {
		if _, ok := to[name]; !ok {
			changes = append(changes, shells.Change{Name: name, Unset: true})
		}
	}
	for name, value := range to {
		if old, ok := from[name]; !ok || old != value || always[name] {
			changes = append(changes, shells.Change{Name: name, Value: value})
		}
	}
	slices.SortFunc(changes, func(a, b shells.Change) int {
		if order := rank(a) - rank(b); order != 0 {
			return order
		}
		return strings.Compare(a.Name, b.Name)
	})
	return changes
}

func rank(c shells.Change) int {
	switch i := slices.Index(envvar.Identity, c.Name); {
	case c.Unset:
		return -1
	case i >= 0:
		return i
	case c.Name == envvar.Stamp:
		return len(envvar.Identity) + 1
	}
	return len(envvar.Identity)
}
