package layer

import (
	"cmp"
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
// can turn off a layer that the user has approved there. A linked worktree also
// has those above its main checkout.
func Find(place project.Place) []ProjectFile {
	var s search
	main := s.upward(place)
	if main != "" && !s.done {
		s.upward(project.Place{Lookup: place.Lookup, Dir: filepath.Dir(main)})
	}
	slices.Reverse(s.files)
	return s.files
}

// A search collects layers, innermost first.
type search struct {
	files []ProjectFile
	done  bool // it has passed a repository with an approved layer
}

// upward searches a place and the folders above it. If the place is in a linked
// worktree, it returns the root of the main checkout.
func (s *search) upward(place project.Place) (main string) {
	for checkout := range place.Checkouts() {
		main = cmp.Or(main, checkout.InMain(checkout.Root))
		for _, dir := range checkout.Dirs {
			for _, file := range slices.Backward(filesOf(place, checkout, dir)) {
				s.add(file)
			}
		}
		if s.done {
			break
		}
	}
	return main
}

func (s *search) add(file ProjectFile) {
	// A worktree and its main checkout can reach the same file.
	if !slices.ContainsFunc(s.files, func(other ProjectFile) bool { return other.Path == file.Path }) {
		s.files = append(s.files, file)
	}
	s.done = s.done || file.Approval.Path != "" && file.checkout.Root != ""
}

// filesOf returns the layers of one folder. For each that a linked worktree lacks,
// it has the main checkout's.
func filesOf(place project.Place, checkout *project.Checkout, dir string) []ProjectFile {
	var files []ProjectFile
	own, main := agentsIn(dir), agentsIn(checkout.InMain(dir))
	for _, name := range []string{SharedName, LocalName} {
		path := existing(name, own, main)
		if path == "" || place.IsUsers(project.Of(path)) {
			continue
		}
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

// agentsIn returns the .agents of a folder, or "" if it has none.
func agentsIn(dir string) string {
	if dir == "" {
		return ""
	}
	agents := filepath.Join(dir, project.Name)
	if _, err := os.Lstat(agents); textfile.Missing(err) {
		return ""
	}
	return agents
}

// existing returns the path of a file in the first folder that has it, or "".
func existing(name string, folders ...string) string {
	for _, folder := range folders {
		if path := filepath.Join(folder, name); folder != "" && !absent(path) {
			return path
		}
	}
	return ""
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
