package stamp

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/layer"
	"github.com/agentid/agentid/internal/project"
)

// A LayerState is what became of one layer. It holds no value.
type LayerState struct {
	File string
	Err  error // why it did not apply, or nil

	// Broken is set if that is a fault, rather than a want of approval.
	Broken bool
}

// addLayers applies the layers for the harness that is driving.
func (d *draft) addLayers(layers []layer.Found, req *Request, id *Identity) []LayerState { //nolint:unused // until resolve calls it
	return d.applyLayers(layers, id.Harness, req.Force)
}

// LayerNotices returns a line for each layer that does not apply, which says why
// and what to do. It holds no value, so it may be shown to a model.
func (r *Result) LayerNotices() (lines []string) {
	for _, l := range r.Layers {
		if l.Err != nil {
			lines = append(lines, strings.TrimSuffix(l.Err.Error()+"; "+fault.Hint(l.Err), "; "))
		}
	}
	return lines
}

// applyLayers applies each layer whole, or not at all.
func (d *draft) applyLayers(layers []layer.Found, harness string, force bool) (states []LayerState) {
	for _, l := range layers {
		err := l.Err
		if err == nil {
			trial := layerTarget{*d, force}
			trial.env, trial.ours = d.env.clone(), maps.Clone(d.ours)
			err = l.Apply(&trial, harness)
			if err == nil {
				*d = trial.draft
			}
		}
		states = append(states, LayerState{File: l.File, Err: err, Broken: err != nil && !errors.Is(err, project.ErrUntrusted)})
	}
	return states
}

// A layerTarget is a draft as a layer sees it.
type layerTarget struct {
	draft
	force bool
}

func (t *layerTarget) Lookup(name string) (string, bool) {
	if key := envvar.Key(name); t.pinned(key) {
		t.read[key] = true
	}
	return t.env.Lookup(name)
}

// Set leaves a pin that has the value already as the user's, so that it outlives
// the layer.
func (t *layerTarget) Set(name, value string, overwrite bool) {
	key := t.keepSpelling(name)
	switch {
	case slices.Contains(identityVars[:], key):
		t.setIdentity(key, value, overwrite || t.force)
	case !t.pinned(key) || t.env[key] != value:
		t.set(key, value, overwrite || t.force)
	}
}

func (t *layerTarget) Unset(name string) { t.unset(t.keepSpelling(name)) }

// keepSpelling returns the key of a layer's name, and notes how the layer spells
// it: Windows does not mind letter case, but Git Bash and Terraform do.
func (t *layerTarget) keepSpelling(name string) string {
	key := envvar.Key(name)
	if key != name && key != envvar.Path {
		if t.spelling == nil {
			t.spelling = map[string]string{}
		}
		t.spelling[key] = name
	}
	return key
}
