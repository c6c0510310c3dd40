package layer

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// A Found is a layer that exists on disk.
type Found struct {
	Layer

	// Err says why it cannot apply. It wraps project.ErrUntrusted for a layer
	// that is only waiting for approval.
	Err error
}

// Files returns the paths that a project's layers have.
func Files(root string) []string {
	return []string{filepath.Join(root, project.Name, "env.toml"), filepath.Join(root, project.Name, "env.local.toml")}
}

// Root returns the nearest project that has a layer, or "". A package with a
// .agents for its skills alone must not turn off its repository's layer.
func Root(place project.Place) string {
	for _, root := range place.Projects() {
		if slices.ContainsFunc(Files(root), textfile.Exists) {
			return root
		}
	}
	return ""
}

// Load returns the user's layer and the project's, in the order they apply.
func Load(place project.Place, harnesses *registry.Registry) (all []Found) {
	add := func(path, root string) {
		// One read serves both the check and the use, so nothing can slip between.
		data, err := textfile.Read(path, textfile.MaxSource)
		if textfile.Missing(err) {
			return
		}
		if err == nil && root != "" {
			err = place.CheckTrust(path, data)
		}
		found := Found{Err: err}
		if err == nil {
			found.Layer, found.Err = Parse(path, data, harnesses)
		}
		found.File, found.Project = path, root
		all = append(all, found)
	}
	user, err := place.User()
	if err == nil {
		add(filepath.Join(user, "env.toml"), "")
	} else if !errors.Is(err, paths.ErrNoHome) {
		all = append(all, Found{Err: err})
	}
	if root := Root(place); root != "" {
		for _, path := range Files(root) {
			add(path, root)
		}
	}
	return all
}
