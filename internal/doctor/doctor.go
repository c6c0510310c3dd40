// Package doctor finds out whether agents' commands get what they should.
package doctor

import (
	"slices"

	"github.com/agentid/agentid/hooks"
	"github.com/agentid/agentid/internal/instructions"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/skills"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/stamp"
)

// A Report is the state of the routes, and of the content that they deliver.
type Report struct {
	Routes []hooks.Health

	// Content has an error, with its fix as a hint, for each copy of the context
	// that is stale and each folder of skills that is not linked.
	Content []error
}

// Examine reports on a machine. If self is an agent's command, that is checked too.
func Examine(m *hooks.Machine, self stamp.Request) (r Report, err error) {
	r.Routes, err = m.Status()
	if err != nil {
		return r, err
	}
	checkCommand(r.Routes, self)

	place := project.Place{Lookup: m.Lookup, Dir: m.Dir}
	var harnesses []registry.Adapter
	for _, h := range r.Routes {
		a, err := m.Registry.Find(h.Name)
		if err == nil && !slices.ContainsFunc(harnesses, func(b registry.Adapter) bool { return b.ID == a.ID }) {
			harnesses = append(harnesses, a)
			r.Content = append(r.Content, skills.Unlinked(place, &a)...)
		}
	}
	r.Content = append(r.Content, instructions.Stale(place, harnesses)...)
	return r, nil
}
