// Package doctor finds out whether agents' commands get what they should.
package doctor

import (
	"slices"

	"github.com/agentid/agentid/hooks"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/instructions"
	"github.com/agentid/agentid/internal/layer"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/skills"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/stamp"
)

// A Report is what "agentid doctor" says.
type Report struct {
	// OK is set unless a route is broken, or a layer should apply and does not.
	OK     bool           `json:"ok"`
	Routes []hooks.Health `json:"harnesses"`
	LayerReport

	// Content has each stale copy of the context, and each folder of skills that is
	// not linked.
	Content []hooks.Problem `json:"content"`
}

// Examine reports on a machine. If self is an agent's command, that is checked too.
func Examine(m *hooks.Machine, self stamp.Request) (Report, error) {
	routes, err := m.Status()
	if err != nil {
		return Report{}, err
	}
	checkCommand(routes, self)
	place := project.Place{Lookup: m.Lookup, Dir: m.Dir}
	var names []string
	for _, h := range routes {
		names = append(names, h.Name)
	}
	r := Report{Routes: append([]hooks.Health{}, routes...), LayerReport: TryLayers(self, names...), Content: checkContent(place, routes, m.Registry)}
	r.Unread = append(r.Unread, layer.FindUnread(place, m.Registry)...)
	r.OK = !slices.ContainsFunc(routes, func(h hooks.Health) bool { return h.Verdict == hooks.Broken }) &&
		!slices.ContainsFunc(r.Layers, func(l LayerState) bool { return l.Missed })
	return r, nil
}

func checkContent(place project.Place, routes []hooks.Health, known *registry.Registry) []hooks.Problem {
	var harnesses []registry.Adapter
	var errs []error
	for _, h := range routes {
		a, err := known.Find(h.Name)
		if err == nil && !slices.ContainsFunc(harnesses, func(b registry.Adapter) bool { return b.ID == a.ID }) {
			harnesses, errs = append(harnesses, a), append(errs, skills.Unlinked(place, &a)...)
		}
	}
	problems := []hooks.Problem{}
	for _, err := range append(errs, instructions.Stale(place, harnesses)...) {
		problems = append(problems, hooks.Problem{Verdict: hooks.ToDo, What: err.Error(), Fix: fault.Hint(err)})
	}
	return problems
}
