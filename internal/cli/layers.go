package cli

import (
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/layer"
	"github.com/agentid/agentid/shells"
	"github.com/agentid/agentid/stamp"
)

// A layerReport is what "doctor" and "detect --explain" say of layers: names, and
// never a value.
type layerReport struct {
	Layers []layerState   `json:"layers"`
	Unread []layer.Unread `json:"unread"`

	agent bool
	pins  []string
}

// A layerState is what becomes of one layer.
type layerState struct {
	File    string `json:"file"`
	Applies bool   `json:"applies"`
	Broken  bool   `json:"broken"`
	Missed  bool   `json:"missed"` // it should apply, and does not
	Why     string `json:"why,omitempty"`
	Fix     string `json:"fix,omitempty"`
	layerEffect

	// Harnesses has what each harness's table adds to that, when a person asks.
	Harnesses []layerEffect `json:"harnesses,omitempty"`
}

type layerEffect struct {
	Harness  string   `json:"harness,omitempty"`
	Hides    []string `json:"hides,omitempty"`
	Patterns []string `json:"patterns,omitempty"`
	Keeps    []string `json:"keeps,omitempty"`
	Sets     []string `json:"sets,omitempty"`
	Pinned   []string `json:"pinned,omitempty"`
}

// tryLayers tries the layers on this process. For a person, it tries them as if an
// agent with no name were driving, and then each harness that has a table.
func (a *app) tryLayers() layerReport {
	req := a.request()
	result, _ := stamp.Resolve(req) // it names no harness, so it cannot fail
	report := layerReport{Layers: []layerState{}, Unread: []layer.Unread{}, agent: result.Agent, pins: result.Pins}
	if !report.agent {
		req.Env = req.Env.With([]shells.Change{{Name: envvar.AIAgent, Value: "1"}})
		result, _ = stamp.Resolve(req)
	}
	var harnesses []string
	for _, l := range result.Layers {
		state := layerState{File: l.File, Applies: true, layerEffect: effectOf(&l, "", &layerEffect{})}
		state.noteError(&l)
		report.Layers, harnesses = append(report.Layers, state), append(harnesses, l.Harnesses...)
	}
	if !report.agent {
		for _, harness := range slices.Compact(slices.Sorted(slices.Values(harnesses))) {
			report.tryHarness(a.request(), harness)
		}
	}
	return report
}

func (r *layerReport) tryHarness(req stamp.Request, harness string) {
	req.Harness = harness
	result, _ := stamp.Resolve(req) // a layer has tables only for known harnesses
	for _, l := range result.Layers {
		i := slices.IndexFunc(r.Layers, func(s layerState) bool { return s.File == l.File })
		if i < 0 || !r.Layers[i].Applies {
			continue
		}
		state := &r.Layers[i]
		state.noteError(&l)
		if l.Err == nil && slices.Contains(l.Harnesses, harness) {
			state.Harnesses = append(state.Harnesses, effectOf(&l, harness, &state.layerEffect))
		}
	}
}

func (s *layerState) noteError(l *stamp.LayerState) {
	if l.Err != nil {
		s.Applies, s.Broken, s.Missed = false, l.Broken, l.Missed
		s.Why, s.Fix = l.Err.Error(), fault.Hint(l.Err)
	}
}

// effectOf returns what a layer did, less what is known already.
func effectOf(l *stamp.LayerState, harness string, known *layerEffect) layerEffect {
	less := func(names, sorted []string) []string {
		return slices.DeleteFunc(names, func(name string) bool {
			_, found := slices.BinarySearch(sorted, name)
			return found
		})
	}
	return layerEffect{
		harness, less(l.Hides, known.Hides), less(l.Patterns, known.Patterns), less(l.Keeps, known.Keeps),
		less(l.Sets, known.Sets), less(l.Pinned, known.Pinned),
	}
}

// ok reports whether every layer that should apply does.
func (r *layerReport) ok() bool {
	return !slices.ContainsFunc(r.Layers, func(l layerState) bool { return l.Missed })
}

func (s *layerState) summary(agent bool) string {
	switch {
	case !s.Applies:
		return s.Why
	case agent:
		return s.File + ": applies"
	}
	return s.File + ": applies when an agent is driving"
}

// details returns the lines that go under the summary.
func (s *layerState) details() (lines []string) {
	for _, e := range append([]layerEffect{s.layerEffect}, s.Harnesses...) {
		add := func(label string, names []string) {
			if e.Harness != "" {
				label = "for " + e.Harness + ", " + label
			}
			if len(names) > 0 {
				lines = append(lines, label+": "+strings.Join(names, ", "))
			}
		}
		add("hides", slices.Concat(e.Hides, e.Patterns))
		add("keeps", e.Keeps)
		add("sets", e.Sets)
		add("loses to a pin", e.Pinned)
	}
	if s.Fix != "" {
		lines = append(lines, "fix: "+s.Fix)
	}
	return lines
}

// layerRows is the part of "detect --explain" on layers.
func (a *app) layerRows() (rows [][]string) {
	report := a.tryLayers()
	if len(report.pins) > 0 {
		rows = append(rows, []string{"pinned", strings.Join(report.pins, ", ")})
	}
	for _, l := range report.Layers {
		rows = append(rows, []string{"layer", l.summary(report.agent)})
		for _, line := range l.details() {
			rows = append(rows, []string{"", "  " + line})
		}
	}
	return rows
}

// checkLayers is doctor's check of layers.
func (a *app) checkLayers() layerReport {
	report := a.tryLayers()
	report.Unread = append(report.Unread, layer.FindUnread(a.place(), a.registry())...)
	return report
}

func (a *app) printLayerReport(report *layerReport) {
	for _, l := range report.Layers {
		a.printf("\nlayer %s\n", printable(l.summary(report.agent)))
		for _, line := range l.details() {
			a.printf("  %s\n", printable(line))
		}
	}
	for _, u := range report.Unread {
		a.printf("\n%s: dotagents uses this, and no layer names it\n  fix: %s\n", printable(u.File), printable(u.Fix))
	}
}
