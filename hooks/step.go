package hooks

import (
	"errors"
	"slices"

	"github.com/agentid/agentid/internal/edit"
)

// A step installs or uninstalls one route. What it has to say is reported only
// if its edits are written.
type step struct {
	*target
	session *edit.Session
	earlier []string // the routes that have been done before it

	done     bool // it counts among the report's routes
	todo     []string
	warnings []error
}

// editEach takes a step for each route. One that fails changes nothing, and does
// not stop the next.
func (m *Machine) editEach(o Options, names []string, do func(*step) error) (report Report, err error) {
	var failures []error
	changes, err := edit.Reversibly(m.Lookup, o.DryRun, func(session *edit.Session) error {
		for _, name := range names {
			var s *step
			err := session.AllOrNothing(func() error {
				t, err := m.target(name, o.Scope, session.Labels())
				if err != nil {
					return err
				}
				s = &step{target: t, session: session, earlier: report.Routes}
				return do(s)
			})
			if err == nil {
				report.add(s)
			} else {
				failures = appendNewErrors(failures, err)
			}
		}
		return nil
	})
	for _, c := range changes {
		report.Changes = append(report.Changes, Change(c))
	}
	return report, errors.Join(append(failures, err)...)
}

func (r *Report) add(s *step) {
	if s.done {
		r.Routes = appendNew(r.Routes, s.name)
	}
	r.Todo = appendNew(r.Todo, s.todo...)
	r.Warnings = appendNewErrors(r.Warnings, s.warnings...)
}

func appendNew(list []string, more ...string) []string {
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

// appendNewErrors leaves out repeats: routes that share a file share its faults.
func appendNewErrors(list []error, more ...error) []error {
	for _, err := range more {
		if !slices.ContainsFunc(list, func(seen error) bool { return seen.Error() == err.Error() }) {
			list = append(list, err)
		}
	}
	return list
}
