// Package stamp works out what an environment must change to say which harness
// is driving it, and with which model.
//
//	result, err := stamp.Resolve(stamp.Request{Env: stamp.NewEnv(os.Environ())})
//	cmd.Env = result.Apply(os.Environ())
//
// It sets AGENTS_HARNESS, AGENTS_VENDOR, AGENT and AGENTS_MODEL, then applies
// any layers. It leaves alone what the user pinned (pins.go has the rule), and
// stamping an environment a second time changes nothing.
package stamp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/record"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

// The variables that agentid writes.
const (
	HarnessVar     = registry.HarnessVar
	VendorVar      = "AGENTS_VENDOR"
	AgentVar       = registry.AgentVar
	ModelVar       = "AGENTS_MODEL"
	ProjectRootVar = "AGENTS_PROJECT_ROOT"
	RecordVar      = record.Var
)

// identityVars are in the order in which they are printed.
var identityVars = [...]string{HarnessVar, VendorVar, AgentVar, ModelVar}

// A Request describes a process, and what to do for it. Only Env is required.
// The harness's logs and the hooks' records are found through Env too.
type Request struct {
	Env      Env
	Registry *registry.Registry // nil for the built-in one

	// NoTerminal, Ancestry and Exists are those of [registry.Host].
	NoTerminal bool
	Ancestry   registry.Ancestry
	Exists     func(path string) bool

	// Dir is the working directory. It speeds the search for a session log.
	Dir string

	// Harness names the harness instead of detecting it, and overwrites pins of
	// the four identity variables.
	Harness string

	// Force overwrites every pin that is in the way.
	Force bool

	// Scrub first removes every marker, every declaration and agentid's own
	// values. Unless Harness is set too, nothing is stamped.
	Scrub bool

	// HookModel is the model that the plugin of HookHarness reports for this
	// command. It counts if that harness is the one driving.
	HookHarness, HookModel string

	// Args are the arguments that Harness is about to be started with.
	Args []string

	// Layers returns the layers to apply, in order. It is called only if an
	// agent is driving.
	Layers func() []Layer
}

// An Identity is who is driving, and with which model.
type Identity struct {
	registry.Detection
	Model       string // empty if no source knows it
	ModelSource ModelSource
}

// A Result is the answer to a [Request].
type Result struct {
	Identity

	// Changes unsets what no longer applies, then sets every value that
	// agentid owns, whether or not it has changed.
	Changes []shells.Change

	// Pins names the variables that were left alone because they are pinned.
	Pins []string

	// Skipped has an error for each layer that could not be applied.
	Skipped []error

	before Env
}

// Env returns the request's environment with the changes made.
func (r *Result) Env() Env { return r.before.With(r.Changes) }

// Apply returns "NAME=value" entries with the changes made. The others keep their
// order and, on Windows, their spelling.
func (r *Result) Apply(entries []string) []string {
	changed := make(map[string]bool, len(r.Changes))
	for _, c := range r.Changes {
		changed[key(c.Name)] = true
	}
	applied := make([]string, 0, len(entries)+len(r.Changes))
	for _, entry := range entries {
		if name, _, _ := strings.Cut(entry, "="); !changed[key(name)] {
			applied = append(applied, entry)
		}
	}
	for _, c := range r.Changes {
		if !c.Unset {
			applied = append(applied, c.Name+"="+c.Value)
		}
	}
	return applied
}

// Resolve answers a request. Its only error is for an unknown Harness, and
// wraps [registry.ErrUnknown].
func Resolve(req Request) (Result, error) {
	if req.Registry == nil {
		req.Registry = registry.Builtin()
	}
	result := Result{before: req.Env}
	if req.Scrub {
		req.Env = scrub(&req)
		if req.Harness == "" {
			result.Changes = diff(result.before, req.Env, nil)
			return result, nil
		}
	}

	old := record.Parse(req.Env[RecordVar])
	d := newDraft(req.Env, &old)
	var err error
	if result.Identity, err = identify(&req, d.inherited.Lookup, &old); err != nil {
		return Result{}, err
	}
	if !result.Agent {
		if !old.Empty() && len(hidden(&result.Detection)) == 0 {
			delete(d.env, RecordVar)
		}
		result.Changes = diff(result.before, d.env, nil)
		return result, nil
	}

	if result.Harness != "" {
		values := [...]string{result.Harness, result.Vendor, result.Harness, result.Model}
		for i, name := range identityVars {
			d.setIdentity(name, values[i], req.Force || req.Harness != "")
		}
	}
	if req.Layers != nil {
		for _, layer := range req.Layers() {
			if err := d.apply(&layer, result.Harness, req.Force); err != nil {
				result.Skipped = append(result.Skipped, err)
			}
		}
	}
	if result.Harness == "" { // a layer must not erase the only sign that there is an agent
		d.restore(AgentVar, registry.AIAgentVar)
	}
	d.seal(&result.Identity)
	if d.pinned(ModelVar) {
		result.Model, result.ModelSource = d.env[ModelVar], FromPin
	}
	if d.pinned(VendorVar) {
		result.Vendor = d.env[VendorVar]
	}
	slices.Sort(d.pins)
	result.Changes, result.Pins = diff(result.before, d.env, d.ours), slices.Compact(d.pins)
	for i, c := range result.Changes {
		result.Changes[i].Name = cmp.Or(d.spelling[c.Name], c.Name)
	}
	return result, nil
}

// Host returns what detection is told of the process.
func (req *Request) Host() registry.Host {
	return registry.Host{
		Lookup:     req.Env.Lookup,
		NoTerminal: req.NoTerminal,
		Ancestry:   req.Ancestry,
		Exists:     req.Exists,
		Force:      req.Force,
	}
}

func identify(req *Request, inherited registry.Lookup, old *record.Record) (id Identity, err error) {
	if req.Harness == "" {
		id.Detection = req.Registry.Detect(req.Host())
	} else if id.Detection, err = req.Registry.Assume(req.Harness, req.Host()); err != nil {
		return id, err
	}
	if id.Harness != "" {
		id.Model, id.ModelSource = findModel(req, &id.Detection, inherited, old)
	}
	return id, nil
}
