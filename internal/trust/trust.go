// Package trust approves the files of a project that apply only once the user
// has seen them: its layers, and any context file that links out of it.
package trust

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/agentid/agentid/internal/layer"
	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// A File is one that was approved.
type File struct {
	Path string
	Text string // a layer's content
	Link string // for a context file, where it leads
	data []byte
}

// Approve approves the project's files as they are now, and returns them. If a
// layer is broken it approves none.
func Approve(place project.Place, harnesses *registry.Registry) (files []File, err error) {
	for _, path := range candidates(place) {
		f := File{Path: path}
		f.data, err = textfile.Read(path, textfile.MaxSource)
		switch {
		case textfile.Missing(err):
			continue
		case err != nil:
		case filepath.Ext(path) == ".toml":
			f.Text, _ = textfile.Decode(path, f.data)
			_, err = layer.Parse(path, f.data, harnesses)
		case paths.Within(place.Nearest(), path):
			continue
		default:
			f.Link, err = paths.Resolve(path)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	for i, f := range files {
		if err := place.Approve(f.Path, f.data); err != nil {
			return files[:i], err
		}
	}
	return files, nil
}

// Revoke forgets the project's approvals, and returns the files that had one.
func Revoke(place project.Place) (revoked []string, err error) {
	for _, path := range candidates(place) {
		had, err := place.Revoke(path)
		if err != nil {
			return revoked, err
		}
		if had {
			revoked = append(revoked, path)
		}
	}
	return revoked, nil
}

// candidates lists the project's files that may have an approval.
func candidates(place project.Place) []string {
	root := place.Nearest()
	files := layer.Files(cmp.Or(layer.Root(place), root))
	for _, entry := range textfile.List(filepath.Join(root, project.Name)) {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".md") {
			files = append(files, filepath.Join(root, project.Name, entry.Name()))
		}
	}
	return files
}
