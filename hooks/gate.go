package hooks

import (
	"slices"

	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

// A gate is the test by which a start-up file decides, with no process, whether
// to run agentid. It only asks which variables are set; who is driving is still
// decided in Go.
type gate struct {
	always          []string // any of these opens it
	withoutTerminal []string // any of these opens it, without a terminal

	// The values of all three lists are kept in AGENTID_SHELL. While they stay
	// the same, a shell is a child of a command that is stamped already.
	changing []string
}

func newGate(adapters ...registry.Adapter) (g gate) {
	listed := map[string]bool{}
	add := func(list *[]string, names ...string) {
		for _, name := range names {
			if shells.CheckName(name) == nil && !listed[name] {
				*list, listed[name] = append(*list, name), true
			}
		}
	}
	for _, a := range adapters {
		for _, c := range a.Strong {
			if c.Type == registry.EnvTrue || c.Type == registry.EnvSet {
				add(&g.always, c.Name)
			}
		}
	}
	for _, a := range adapters {
		for _, c := range slices.Concat(a.Strong, a.Weak) {
			add(&g.withoutTerminal, requiredVars(&c)...)
		}
	}
	for _, a := range adapters {
		add(&g.changing, slices.Concat(a.SessionVars, a.Model.Live)...)
	}
	return g
}

// empty reports whether no variable can open the gate.
func (g gate) empty() bool { return len(g.always)+len(g.withoutTerminal) == 0 }

// requiredVars returns variables of which one must be set for a condition to hold,
// unless those are ones that every person has.
func requiredVars(c *registry.Condition) (names []string) {
	switch c.Type {
	case registry.AllOf:
		for i := range c.Conditions {
			for range c.Conditions[i].Variables() {
				return requiredVars(&c.Conditions[i]) // the first part that reads any
			}
		}
	case registry.AnyOf:
		for i := range c.Conditions {
			names = append(names, requiredVars(&c.Conditions[i])...)
		}
	default:
		for leaf := range c.Variables() {
			switch leaf.Name {
			case "HOME", "PATH", "SHELL", "USER", "PAGER", "PS1", "PROMPT_COMMAND", "TERM_PROGRAM", "AWS_EXECUTION_ENV":
			default:
				names = append(names, leaf.Name)
			}
		}
	}
	return names
}
