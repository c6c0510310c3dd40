package layer

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/textfile"
)

// The names that layers have in a .agents folder.
const (
	SharedName = "env.toml"
	LocalName  = "env.local.toml"
)

// A ProjectFile is a layer of a project that is on disk, or may be.
type ProjectFile struct {
	Path    string
	Project string // the folder that it applies to

	// Approval is the first that the file has, for whatever content. Its Path is
	// empty if the file was never approved.
	Approval project.Approval

	checkout *project.Checkout
}

// Find returns the project layers of a place, in the order in which they apply.
//
// They are those from the repository's root down. The folders above count until
// the repository has an approved layer of its own, so that no pull and no clone
// can turn off a layer that the user has approved there.
func Find(place project.Place) (files []ProjectFile) {
	for checkout := range place.Checkouts() {
		hasOwn := false
		for _, dir := range checkout.Dirs {
			for _, file := range slices.Backward(filesOf(place, checkout, dir)) {
				// A worktree inside its main checkout can reach one file twice.
				if !slices.ContainsFunc(files, func(other ProjectFile) bool { return other.Path == file.Path }) {
					files = append(files, file)
				}
				hasOwn = hasOwn || file.Approval.Path != "" && file.Path == file.inCheckout()
			}
		}
		if hasOwn {
			break
		}
	}
	slices.Reverse(files)
	return files
}

// filesOf returns the layers of one folder. A linked worktree that has no local
// layer uses the main checkout's.
func filesOf(place project.Place, checkout *project.Checkout, dir string) []ProjectFile {
	found := pathsIn(place, dir, SharedName, LocalName)
	hasLocal := slices.Contains(found, filepath.Join(dir, project.Name, LocalName))
	if main := checkout.InMain(dir); main != "" && !hasLocal {
		found = append(found, pathsIn(place, main, LocalName)...)
	}

	var files []ProjectFile
	for _, path := range found {
		file := ProjectFile{Path: path, Project: dir, checkout: checkout}
		for file.Approval = range checkout.Approvals(file.inCheckout()) {
			break
		}
		// Without an approval, a folder that cannot be read is just somebody else's.
		if file.Approval.Path != "" || textfile.Exists(path) {
			files = append(files, file)
		}
	}
	return files
}

// inCheckout returns the path that the file has, or would have, in its project.
func (f *ProjectFile) inCheckout() string {
	return filepath.Join(f.Project, project.Name, filepath.Base(f.Path))
}

// pathsIn returns the named files of a project's .agents that were not deleted.
func pathsIn(place project.Place, dir string, names ...string) (found []string) {
	agents := filepath.Join(dir, project.Name)
	if _, err := os.Lstat(agents); textfile.Missing(err) {
		return nil
	}
	for _, name := range names {
		if path := filepath.Join(agents, name); !absent(path) {
			found = append(found, path)
		}
	}
	if len(found) > 0 && place.IsUsers(dir) {
		return nil
	}
	return found
}

// absent reports whether there is surely no such file. That is not so behind a
// link that leads nowhere, or in a folder that cannot be read.
func absent(path string) bool {
	for part := range paths.Upward(path) {
		if info, err := os.Lstat(part); !textfile.Missing(err) {
			return part != path && err == nil && (info.IsDir() || textfile.Exists(part))
		}
	}
	return false // not even its drive is there
}
