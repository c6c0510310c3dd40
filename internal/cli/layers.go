package cli

import (
	"strings"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/shells"
	"github.com/agentid/agentid/stamp"
)

// A layerState is what becomes of one layer.
type layerState struct {
	File    string `json:"file"`
	Applies bool   `json:"applies"`
	Broken  bool   `json:"broken"`
	Why     string `json:"why,omitempty"`
	Fix     string `json:"fix,omitempty"`
}

// layerStates tries the layers on this process. For a person, it tries them as
// if an agent with no name were driving.
func (a *app) layerStates() (states []layerState, result stamp.Result) {
	req := a.request()
	result, _ = stamp.Resolve(req) // it names no harness, so it cannot fail
	tried := result
	if !result.Agent {
		req.Env = req.Env.With([]shells.Change{{Name: envvar.AIAgent, Value: "1"}})
		tried, _ = stamp.Resolve(req)
	}
	for _, l := range tried.Layers {
		state := layerState{File: l.File, Applies: l.Err == nil, Broken: l.Broken}
		if l.Err != nil {
			state.Why, state.Fix = l.Err.Error(), fault.Hint(l.Err)
		}
		states = append(states, state)
	}
	return states, result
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

func (a *app) layerRows() (rows [][]string) {
	states, result := a.layerStates()
	if len(result.Pins) > 0 {
		rows = append(rows, []string{"pinned", strings.Join(result.Pins, ", ")})
	}
	for _, state := range states {
		rows = append(rows, []string{"layer", state.summary(result.Agent)})
	}
	return rows
}

// printLayers is doctor's part on layers.
func (a *app) printLayers(layers []layerState, agent bool) {
	for _, l := range layers {
		a.printf("\nlayer %s\n", printable(l.summary(agent)))
		if l.Fix != "" {
			a.printf("  fix: %s\n", printable(l.Fix))
		}
	}
}
