// Package registry knows the AI coding harnesses, and detects which one is
// driving a process.
//
// Most programs need only [Detect]:
//
//	if d := registry.Detect(os.LookupEnv); d.Agent {
//		log.Printf("driven by %s", d.Harness)
//	}
//
// The environment alone cannot order nested harnesses, or tell that markers
// were left over in a person's tmux. To get those right as well, describe the
// process in a [Host] and call [Registry.Detect].
//
// The package reads no process globals, and imports no command-line or
// configuration library.
package registry

import (
	"slices"

	"github.com/agentid/agentid/internal/record"
)

// The variables by which an identity is declared, rather than detected.
const (
	HarnessVar = "AGENTS_HARNESS"
	AgentVar   = "AGENT"
	AIAgentVar = "AI_AGENT"
)

// ShellVar is set by the shell route to what it last saw of the markers, so
// that child shells need not run agentid again.
const ShellVar = "AGENTID_SHELL"

// A Registry is an ordered set of adapters. It is immutable, and safe for
// concurrent use.
type Registry struct {
	adapters []Adapter
}

// Builtin returns the harnesses that agentid ships with.
func Builtin() *Registry { return &Registry{builtin} }

// Adapters returns a copy of every adapter, in the order that breaks ties.
func (r *Registry) Adapters() []Adapter {
	all := make([]Adapter, len(r.adapters))
	for i := range all {
		all[i] = r.adapters[i].clone()
	}
	return all
}

// With returns a registry in which each adapter replaces the one with its ID.
// New ones go first, so that a user's rule wins a tie with a built-in one. An
// adapter that is not valid is a [*FieldError].
func (r *Registry) With(adapters ...Adapter) (*Registry, error) {
	var added []Adapter
	all := slices.Clone(r.adapters)
	for _, a := range adapters {
		a = a.clone()
		if err := a.prepare(); err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(all, func(b Adapter) bool { return b.ID == a.ID }); i >= 0 {
			all[i] = a
		} else {
			added = append(added, a)
		}
	}
	next := &Registry{append(added, all...)}
	if err := next.checkNames(adapters); err != nil {
		return nil, err
	}
	return next, nil
}

// Marked returns the process names of the harnesses that an environment shows
// strongly. Nothing beyond the nearest of those can be driving, so a caller that
// does not need [Detection.Chain] whole can stop reading ancestors there.
func (r *Registry) Marked(lookup Lookup) (names []string) {
	h := Host{Lookup: lookup}
	for i := range r.adapters {
		if a := &r.adapters[i]; firstHolding(a.Strong, &h) != nil {
			names = append(names, a.Processes...)
		}
	}
	return names
}

// Vars lists the variables that detection reads, for tests that must not
// depend on who runs them: with all of these unset, none shows an agent. HOME,
// PATH, SHELL and USER are never listed.
func (r *Registry) Vars() []string {
	vars := []string{HarnessVar, AIAgentVar, AgentVar, record.Var, ShellVar}
	for i := range r.adapters {
		for _, name := range r.adapters[i].Vars() {
			if !slices.Contains(vars, name) {
				vars = append(vars, name)
			}
		}
	}
	return vars
}
