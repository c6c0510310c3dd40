package hooks

import (
	"cmp"
	"slices"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/registry"
)

// Health is the state of one route.
type Health struct {
	Name      string         `json:"name"`
	Scope     registry.Scope `json:"scope"`
	Route     string         `json:"route"`
	Tested    bool           `json:"tested"` // in the real harness, rather than built from documents
	Installed bool           `json:"installed"`
	Verdict   Verdict        `json:"verdict"` // the gravest of the problems'
	Problems  []Problem      `json:"problems"`
}

// A Verdict says whether a harness's commands get their stamp and their layers.
type Verdict string

// The verdicts.
const (
	OK        Verdict = "ok"
	ToDo      Verdict = "to do"      // a step of the user's is pending
	UseLaunch Verdict = "use launch" // the harness offers no way in
	Broken    Verdict = "broken"     // something defeats the route
)

// A Problem is one cause of a verdict. With [OK], it is a limit of a route that works.
type Problem struct {
	Verdict Verdict `json:"verdict"`
	What    string  `json:"what"`
	Fix     string  `json:"fix"`

	noContext bool
}

func toDo(what, fix string) Problem   { return Problem{Verdict: ToDo, What: what, Fix: fix} }
func broken(what, fix string) Problem { return Problem{Verdict: Broken, What: what, Fix: fix} }

func useLaunch(t *target, what string) Problem {
	return Problem{Verdict: UseLaunch, What: what, Fix: "start it with: agentid launch " + t.name}
}

func problemOf(err error) Problem {
	return broken(err.Error(), cmp.Or(fault.Hint(err), "fix that, then run: agentid doctor")).losesContext()
}

// note is something that the user should know of a route that works.
func note(what, fix string) Problem { return Problem{Verdict: OK, What: what, Fix: fix} }

// losesContext marks a problem that keeps the hooks from delivering the context.
func (p Problem) losesContext() Problem {
	p.noContext = true
	return p
}

// gravest returns the verdict that some problems add up to.
func gravest(problems []Problem) Verdict {
	for _, v := range []Verdict{Broken, UseLaunch, ToDo} {
		if slices.ContainsFunc(problems, func(p Problem) bool { return p.Verdict == v }) {
			return v
		}
	}
	return OK
}

func oneForEachCause(problems []Problem) (distinct []Problem) {
	for _, p := range problems {
		if !slices.ContainsFunc(distinct, func(other Problem) bool { return other.What == p.What }) {
			distinct = append(distinct, p)
		}
	}
	return distinct
}
