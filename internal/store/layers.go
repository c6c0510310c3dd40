package store

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/stamp"
)

// A LayerFile is a layer that exists on disk.
type LayerFile struct {
	stamp.Layer

	// Err says why the layer is skipped. It wraps ErrUntrusted for one that is
	// only waiting for approval.
	Err error
}

func projectLayers(root string) []string {
	return []string{filepath.Join(root, Name, "env.toml"), filepath.Join(root, Name, "env.local.toml")}
}

// layerRoot returns the nearest project that has a layer, or "". A package with
// a .agents for its skills alone must not turn off its repository's layer.
func (s *Store) layerRoot() string {
	root := s.Project()
	for root != "" && !slices.ContainsFunc(projectLayers(root), textfile.Exists) {
		if root == filepath.Dir(root) {
			return ""
		}
		root = s.projectAt(filepath.Dir(root))
	}
	return root
}

// Layers returns the user's layer and the project's, in the order they apply.
func (s *Store) Layers(harnesses *registry.Registry) (files []LayerFile) {
	add := func(path, project string) {
		// One read serves both the check and the use, so nothing can slip between.
		data, err := textfile.Read(path, textfile.MaxSource)
		if textfile.Missing(err) {
			return
		}
		if err == nil && project != "" {
			err = s.checkTrust(path, data)
		}
		file := LayerFile{Err: err}
		if err == nil {
			file.Layer, file.Err = parseLayer(path, data, harnesses)
		}
		file.File, file.Project = path, project
		files = append(files, file)
	}
	if s.userErr == nil {
		add(filepath.Join(s.user, "env.toml"), "")
	} else if !errors.Is(s.userErr, registry.ErrNoHome) {
		files = append(files, LayerFile{Err: s.userErr})
	}
	if root := s.layerRoot(); root != "" {
		for _, path := range projectLayers(root) {
			add(path, root)
		}
	}
	return files
}
