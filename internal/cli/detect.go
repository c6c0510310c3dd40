package cli

import (
	"cmp"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/agentid/agentid/internal/store"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/stamp"
)

func (a *app) detectCommand() *cli.Command {
	return &cli.Command{
		Name:      "detect",
		Usage:     "print the harness that is driving",
		UsageText: "agentid detect [--json | --explain | --quiet] [--rules FILE]",
		Description: about("Exits 1 if no agent is driving. For an agent with no name it prints nothing,\nand exits 0.",
			"agentid detect --explain",
			"if agentid detect --quiet; then echo agent; fi"),
		Flags: []cli.Flag{
			boolFlag("json", "print the model, the session and the evidence too, as JSON"),
			boolFlag("explain", "say what matched, what was ignored and what is pinned"),
			boolFlag("quiet", "print nothing; the exit status is the answer"),
			stringFlag("rules", "evaluate `FILE`, in detect-agent's agents.json format, and nothing else"),
		},
		Action: a.detect,
	}
}

func (a *app) detect(c *cli.Context) error {
	_, err := a.arguments(c, 0, 0)
	if err = cmp.Or(err, exclusive(c, "json", "explain", "quiet")); err != nil {
		return err
	}
	var result stamp.Result
	switch {
	case c.IsSet("rules"):
		rules, err := store.ReadRules(c.String("rules"))
		if err != nil {
			return err
		}
		a.harnesses = registry.Builtin() // the user's adapters play no part
		result.Detection = rules.Detect(a.host(wholeChain))
	case c.Bool("json") || c.Bool("explain"):
		result, _ = stamp.Resolve(a.request(wholeChain)) // it names no harness, so it cannot fail
	default:
		result.Detection = a.registry().Detect(a.host(toDriver))
	}
	if !result.Agent {
		a.status = exitFailure
	} else if c.Bool("quiet") {
		a.status = 0 // it is the answer, even if an adapter file is broken
	}
	switch {
	case c.Bool("json"):
		return a.printJSON(newDetectionJSON(&result.Identity))
	case c.Bool("explain"):
		rows := explain(&result.Identity)
		if !c.IsSet("rules") {
			rows = slices.Concat(rows, a.unmatchedRows(&result.Identity), a.layerRows())
		}
		a.printTable(rows)
	case !c.Bool("quiet") && result.Harness != "":
		a.printf("%s\n", result.Harness)
	}
	return nil
}

// detectionJSON has null for what is not known.
type detectionJSON struct {
	Agent       bool                `json:"agent"`
	Harness     *string             `json:"harness"`
	Vendor      *string             `json:"vendor"`
	Model       *string             `json:"model"`
	ModelSource *string             `json:"model_source"`
	Version     *string             `json:"version"`
	Session     *string             `json:"session"`
	Chain       []string            `json:"chain"`
	Evidence    []registry.Evidence `json:"evidence"`
}

func newDetectionJSON(id *stamp.Identity) detectionJSON {
	known := func(s string) *string {
		if s == "" {
			return nil
		}
		return &s
	}
	return detectionJSON{
		id.Agent, known(id.Harness), known(id.Vendor), known(id.Model), known(string(id.ModelSource)),
		known(id.Version), known(id.Session), append([]string{}, id.Chain...), append([]registry.Evidence{}, id.Evidence...),
	}
}
