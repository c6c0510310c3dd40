package stamp

import (
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/record"
	"github.com/agentid/agentid/internal/sessionlog"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

// A ModelSource is where a model's name was read.
type ModelSource string

// The sources, best first. The first that answers wins, and none guesses.
const (
	FromLive    ModelSource = "live"    // a variable that the harness keeps current
	FromHook    ModelSource = "hook"    // what a hook or plugin saw in this session
	FromLog     ModelSource = "log"     // the harness's own session log
	FromFlag    ModelSource = "flag"    // the harness's command line
	FromSetting ModelSource = "setting" // a variable that it reads, which can be out of date

	// FromPin is reported in place of any of them if AGENTS_MODEL is pinned.
	FromPin ModelSource = "pin"
)

func findModel(req *Request, d *registry.Detection, env registry.Lookup, old *record.Record) (string, ModelSource) {
	a, _ := req.Registry.Find(d.Harness) // a harness known only by name has no sources
	args := req.Args
	if d.Process != nil && !req.Scrub { // once scrubbed, any ancestor is another session
		args = d.Process.Arguments()
	}
	for _, source := range []ModelSource{FromLive, FromHook, FromLog, FromFlag, FromSetting} {
		var model string
		switch source {
		case FromLive:
			model = env.Get(a.Model.Live...)
		case FromHook:
			if req.Plugin.Harness == d.Harness {
				model = req.Plugin.Model
			} else if a.ID != "" && !req.Scrub {
				model = recordedModel(d, env)
			}
		case FromLog:
			model = loggedModel(&a, d, env, req.Dir)
		case FromFlag:
			model = flagValue(args, a.Model.Flags)
		case FromSetting:
			model = env.Get(a.Model.Settings...)
		}
		if model == "" && old.ModelSource == string(source) && stillStands(req, d, old) {
			model = req.Env[envvar.Model]
		}
		if strings.TrimSpace(model) != "" && shells.CheckValue(model) == nil {
			return model, source
		}
	}
	return "", ""
}

// stillStands reports whether the stamped model holds although its source is out
// of reach: the stamp was forwarded into a container, or a plugin of this same
// session wrote it.
func stillStands(req *Request, d *registry.Detection, old *record.Record) bool {
	if !old.Owns(envvar.Model, req.Env[envvar.Model]) {
		return false
	}
	sameSession := func(e registry.Evidence) bool {
		return e.Harness == d.Harness && e.Kind == registry.ByStrong && old.Has(record.Saw(e.Harness, e.Session))
	}
	sameHarness := old.Harness == d.Harness || old.Harness == "" && d.By == registry.ByPin
	return d.By == registry.ByStamp ||
		old.ModelSource == string(FromHook) && sameHarness && slices.ContainsFunc(d.Evidence, sameSession)
}

func recordedModel(d *registry.Detection, env registry.Lookup) string {
	dir, err := state.Find(env)
	if err != nil {
		return ""
	}
	models := dir.Sessions(d.Harness)
	if model := models.Get(d.Session); model != "" {
		return model
	}
	return models.Get(state.ProcessKey(d.Process))
}

func loggedModel(a *registry.Adapter, d *registry.Detection, env registry.Lookup, dir string) string {
	if a.Model.Log == "" {
		return ""
	}
	config, err := paths.Expand(env, a.Config...)
	if err != nil {
		return ""
	}
	return sessionlog.Model(sessionlog.Session{Format: a.Model.Log, Config: config, ID: d.Session, Dir: dir})
}

// flagValue returns the last value given to one of the flags.
func flagValue(args, flags []string) (value string) {
	for i, arg := range args {
		name, attached, hasValue := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			return value
		case !slices.Contains(flags, name):
		case hasValue:
			value = attached
		case i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"):
			value = args[i+1]
		}
	}
	return value
}
