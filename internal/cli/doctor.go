package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/hooks"
	"github.com/agentid/agentid/registry"
)

func (a *app) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:        "doctor",
		Usage:       "check the hooks and the layers",
		UsageText:   "agentid doctor [--json]",
		Description: about("Changes nothing. Exits 1 if something that is installed is broken.", "agentid doctor"),
		Flags:       []cli.Flag{boolFlag("json", "print the same as JSON")},
		Action:      a.doctor,
	}
}

type doctorJSON struct {
	OK        bool           `json:"ok"`
	Harnesses []hooks.Health `json:"harnesses"`
	Layers    []layerState   `json:"layers"`
}

func (a *app) doctor(c *cli.Context) error {
	if _, err := a.arguments(c, 0, 0); err != nil {
		return err
	}
	m := a.machine()
	routes, err := m.Status()
	if err != nil {
		return err
	}
	layers, result := a.layerStates()
	if slices.ContainsFunc(routes, func(h hooks.Health) bool { return h.Verdict == hooks.Broken }) ||
		slices.ContainsFunc(layers, func(l layerState) bool { return l.Broken }) {
		a.status = exitFailure
	}
	if c.Bool("json") {
		return a.printJSON(doctorJSON{a.status == 0, append([]hooks.Health{}, routes...), append([]layerState{}, layers...)})
	}

	a.printRoutes(routes)
	a.printLayers(layers, result.Agent)
	return nil
}

func (a *app) printRoutes(routes []hooks.Health) {
	if len(routes) == 0 {
		a.printf("found no harness, and no hooks\n")
		return
	}
	rows := [][]string{{"HARNESS", "ROUTE", "STATUS"}}
	for _, h := range routes {
		name, status := h.Name, string(h.Verdict)
		if h.Scope == registry.ScopeProject {
			name += " (project)"
		}
		if !h.Tested && h.Verdict == hooks.OK {
			status = "ok, going by its documents"
		}
		rows = append(rows, []string{name, h.Route, status})
	}
	a.printTable(rows)
	for _, h := range routes {
		for _, p := range h.Problems {
			a.printf("\n%s: %s\n  fix: %s\n", h.Name, printable(p.What), printable(p.Fix))
		}
	}
}
