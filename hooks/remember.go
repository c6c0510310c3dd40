package hooks

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/registry"
)

// Where a route's files are depends on variables, such as CLAUDE_CONFIG_DIR and
// ZDOTDIR, that may be different by the time of the uninstall. So the journal has
// three kinds of label:
//
//	hooks NAME FILE   the route is installed; FILE is its first, and the value its agentid
//	file NAME FILE    the file has a part of the route; NAME is "shell" for a shared one
//	shares NAME       the route was installed with parts of the shell route
//
// A route with no file of its own has an empty FILE. The first release wrote only
// the first kind, and so does project scope.
const (
	labelKind       = "hooks "
	fileLabelKind   = "file "
	sharesLabelKind = "shares "
)

// forgetSharing reports whether the route was installed with parts of the shell
// route, and takes that out of the labels.
func (t *target) forgetSharing(labels map[string]string) (shared bool) {
	if t.scope == registry.ScopeProject {
		return false
	}
	for _, label := range []string{sharesLabelKind + t.name, labelPrefix(t.name)} {
		_, found := labels[label]
		shared = shared || found
		delete(labels, label)
	}
	return shared
}

func labelPrefix(name string) string { return labelKind + name + " " }

func (t *target) fileLabel(e fileEdit) string {
	if e.shared {
		return fileLabelKind + Shell + " " + e.file
	}
	return fileLabelKind + t.name + " " + e.file
}

// labelled returns, in order, the rest of each label that has a prefix.
func labelled(labels map[string]string, prefix string) (files []string) {
	for label := range labels {
		if file, ok := strings.CutPrefix(label, prefix); ok {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// installs returns the first file of each install of the route in its scope.
func (t *target) installs(labels map[string]string) []string {
	return slices.DeleteFunc(labelled(labels, labelPrefix(t.name)), func(file string) bool {
		_, remembered := labels[t.fileLabel(fileEdit{file: file})]
		switch {
		case labelPrefix(t.name)+file == t.label:
			return false
		case t.scope == registry.ScopeProject:
			return true
		case file == "" || remembered:
			return false
		}
		// It is a project's, or one of the first releases made it for a harness.
		return t.adapter.ID == "" || len(namedLike(file, t.ownEdits())) == 0
	})
}

// ownEdits returns the edits that are the route's alone, retired ones included.
func (t *target) ownEdits() []fileEdit {
	return slices.DeleteFunc(slices.Concat(t.from(t.edits), t.from(t.retired)), func(e fileEdit) bool { return e.shared })
}

// ownEditsEverywhere adds the same edits in each other place that they were made.
func (t *target) ownEditsEverywhere(labels map[string]string, installs []string) []fileEdit {
	if t.scope == registry.ScopeProject {
		return t.ownEdits()
	}
	return everywhere(t.ownEdits(), labelled(labels, t.fileLabel(fileEdit{})), installs)
}

// sharedEdits returns the route's share of the shell route, for every shell.
func (t *target) sharedEdits() []fileEdit {
	every := *t
	every.everyShell = true
	edits, _ := every.plan()
	return slices.DeleteFunc(edits, func(e fileEdit) bool { return !e.shared })
}

// wholeShell returns every edit of the shell route.
func (t *target) wholeShell() []fileEdit {
	whole := *t
	whole.route = &shellRoute
	return slices.Concat(whole.sharedEdits(), t.sharedEdits())
}

// everywhere adds to some edits their copies in other files. A known file gets the
// edits for files of its name, or all if there is none. A clue with the name of
// one of the files shows a folder in which any of them may be.
func everywhere(edits []fileEdit, known, clues []string) []fileEdit {
	all := slices.Clone(edits)
	listed := func(file string) bool {
		return slices.ContainsFunc(all, func(e fileEdit) bool { return e.file == file })
	}
	for _, file := range known {
		if listed(file) {
			continue
		}
		copies := namedLike(file, edits)
		if len(copies) == 0 {
			copies = edits
		}
		for _, e := range copies {
			e.file = file
			all = append(all, e)
		}
	}
	for _, clue := range clues {
		if listed(clue) {
			continue
		}
		for _, like := range namedLike(clue, edits) {
			for _, e := range edits {
				if filepath.Dir(e.file) == filepath.Dir(like.file) {
					e.file = filepath.Join(filepath.Dir(clue), filepath.Base(e.file))
					all = append(all, e)
				}
			}
		}
	}
	return all
}

// namedLike returns the edits whose file has the same name as another, in any folder.
func namedLike(file string, edits []fileEdit) []fileEdit {
	return slices.DeleteFunc(slices.Clone(edits), func(e fileEdit) bool { return filepath.Base(e.file) != filepath.Base(file) })
}
