package hooks

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
)

// Health is the state of one route.
type Health struct {
	Name      string         `json:"name"`
	Scope     registry.Scope `json:"scope"`
	Route     string         `json:"route"`
	Tested    bool           `json:"tested"` // in the real harness, rather than built from documents
	Installed bool           `json:"installed"`
	Problems  []Problem      `json:"problems"`
}

// A Problem is why a route does not work, or could not be installed.
type Problem struct {
	What string `json:"what"`
	Fix  string `json:"fix"`
}

// Broken reports whether the route is installed and does not work.
func (h *Health) Broken() bool { return h.Installed && len(h.Problems) > 0 }

// Status reports on each harness that is found or has hooks. It changes nothing
// and starts no program.
func (m *Machine) Status() (all []Health, err error) {
	found := m.Found()
	_, err = state.Edit(m.Lookup, true, func(session *edit.Session) error {
		for _, name := range m.names() {
			var rows []Health
			for _, s := range m.sites(session, name) {
				if s.installed() || s.scope == registry.ScopeUser && slices.Contains(found, name) {
					rows = append(rows, s.health())
				}
			}
			if len(rows) == 2 && !rows[0].Installed {
				rows = rows[1:]
			}
			all = append(all, rows...)
		}
		return nil
	})
	return all, err
}

// Delivers reports whether a hook will give the harness its context if it is
// started with these arguments.
func (m *Machine) Delivers(harness string, args []string) (delivers bool) {
	_, _ = state.Edit(m.Lookup, true, func(session *edit.Session) error {
		for _, s := range m.sites(session, harness) {
			parts, err := s.plan()
			if err != nil || s.parts == nil || slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(s.bypass, arg) }) {
				continue
			}
			if d, err := session.Open(parts[0].file); err == nil && parts[0].present(d) {
				s.Program = cmp.Or(session.Labels()[s.label()], s.Program)
				delivers = delivers || len(s.inspect(parts[:1], true)) == 0 && (s.check == nil || len(s.check(s)) == 0)
			}
		}
		return nil
	})
	return delivers
}

// sites returns a route in each scope that it has.
func (m *Machine) sites(session *edit.Session, name string) (sites []*site) {
	for _, scope := range []registry.Scope{registry.ScopeUser, registry.ScopeProject} {
		if s, err := m.site(session, name, scope); err == nil {
			sites = append(sites, s)
		}
	}
	return sites
}

func (s *site) health() Health {
	h := Health{
		Name: s.name, Scope: s.scope, Route: s.how, Installed: s.installed(), Problems: []Problem{},
		Tested: s.name == Shell || s.adapter.Verified == registry.Ran,
	}
	// It is judged by the agentid that it runs, which need not be this one.
	program, labelled := s.session.Labels()[s.label()]
	s.Program = cmp.Or(program, s.Program)
	parts, err := s.plan()
	if err != nil {
		h.Problems = append(h.Problems, problemOf(err))
		return h
	}
	h.Problems = append(h.Problems, s.inspect(parts, labelled)...)
	if h.Installed && s.check != nil {
		h.Problems = append(h.Problems, s.check(s)...)
	}
	if outOfReach(s) {
		h.Route = ByLaunch
	} else if h.Installed && s.shell && !shellLoaded(s) {
		h.Problems = append(h.Problems, Problem{
			"the shell route is not loaded in this shell",
			"open a new terminal; if you set BASH_ENV yourself, do it before agentid's block",
		})
	}
	return h
}

// inspect looks at the parts on disk. Unless whole is set, any may be absent.
func (s *site) inspect(parts []part, whole bool) (problems []Problem) {
	reinstall := "run: agentid hooks install " + s.name
	if s.scope == registry.ScopeProject {
		reinstall += " --scope project"
	}
	add := func(p Problem) {
		if !slices.Contains(problems, p) {
			problems = append(problems, p)
		}
	}
	checkProgram := func(program string) {
		if filepath.IsAbs(program) && !runnable(program) {
			add(Problem{"the binary has moved: " + program + " cannot be run", reinstall})
		}
	}
	for _, p := range parts {
		d, err := s.session.Open(p.file)
		if err == nil {
			err = p.check(d)
		}
		e, isEntry := p.editor.(*entry)
		switch text, isGenerated := p.editor.(generated); {
		case err != nil:
			add(problemOf(err))
		case !p.present(d):
			if whole {
				add(Problem{p.file + ": agentid's part is missing", reinstall})
			}
		case isEntry:
			for _, program := range e.programs(d) {
				checkProgram(program)
			}
		case isGenerated && d.Text == string(text):
			checkProgram(s.Program)
		case isGenerated && (whole || !p.shared) && !s.writtenByAnother(d, p):
			add(Problem{p.file + ": out of date", reinstall})
		}
	}
	return problems
}

// writtenByAnother reports whether a shared script differs only because another
// route was installed later, from another copy of agentid that still runs.
func (s *site) writtenByAnother(d *edit.Doc, p part) bool {
	other := *s
	for label, program := range s.session.Labels() {
		if other.Program = program; !strings.HasPrefix(label, labelKind) {
			continue
		}
		parts, _ := other.plan()
		if p.shared && runnable(other.Program) && slices.Contains(parts, part{p.file, true, generated(d.Text)}) {
			return true
		}
	}
	return false
}

func problemOf(err error) Problem {
	return Problem{err.Error(), cmp.Or(fault.Hint(err), "fix that, then run: agentid doctor")}
}
