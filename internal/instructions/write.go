package instructions

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/gitignore"
	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// An Outcome is what Write or Remove did.
type Outcome struct {
	Changes []edit.Change
	Notes   []error // what the user should know; none is a failure
}

// userBlock names the block of includes or pointers in a harness's user file,
// which may be another harness's too.
func userBlock(a *registry.Adapter) string { return "context " + a.ID }

// Write keeps the context in the harness's own instruction file. A
// project's file gets a copy of the project's context and nothing else, since it
// may be committed. The user's file gets includes, or else pointers.
func Write(place project.Place, a *registry.Adapter, scope registry.Scope, dryRun bool) (o Outcome, err error) {
	targets, err := instructionFiles(place, a, scope)
	if err != nil {
		return o, err
	}
	sources, skipped := readAll(place, a)
	for _, err := range skipped {
		if !errors.Is(err, project.ErrUntrusted) {
			return o, err
		}
	}
	sources = slices.DeleteFunc(sources, func(src Source) bool {
		private := src.Scope == scope && scope == registry.ScopeProject && !paths.Within(place.Nearest(), src.Path)
		if private {
			o.Notes = append(o.Notes, fault.At(src.Path, 0, "not copied: it links out of the project"))
		}
		return src.Scope != scope || private
	})
	sources = notLoaded(place, a, sources, targets[0])

	var blocks []edit.Block
	var pointers strings.Builder
	var exposures []gitignore.Reference
	for _, src := range sources {
		exposures = append(exposures, gitignore.Reference{File: targets[0], Source: src.Path})
		switch {
		case scope == registry.ScopeProject:
			blocks = append(blocks, edit.Block{Name: src.blockName(), Body: src.blockBody(a), Markdown: true})
		case a.Context.Includes == registry.IncludesAny:
			fmt.Fprintf(&pointers, "@%s\n", strings.ReplaceAll(filepath.ToSlash(src.Path), " ", `\ `))
		default:
			fmt.Fprintf(&pointers, "For %s only: %s\n", cmp.Or(a.Name, a.ID), src.pointer())
		}
	}
	if pointers.Len() > 0 {
		blocks = append(blocks, edit.Block{Name: userBlock(a), Body: pointers.String(), Markdown: true})
	}
	o.Notes = slices.Concat(skipped, o.Notes, gitignore.Check(exposures...))
	o.Changes, err = setBlocks(place, a, scope, targets, blocks, dryRun)
	return o, err
}

// Remove undoes Write.
func Remove(place project.Place, a *registry.Adapter, scope registry.Scope, dryRun bool) (o Outcome, err error) {
	targets, err := instructionFiles(place, a, scope)
	if err == nil {
		o.Changes, err = setBlocks(place, a, scope, targets, nil, dryRun)
	}
	return o, err
}

// instructionFiles returns the file to write, then those that it may have been
// at another time. Where a harness reads the first of several files, the block
// goes in the one it reads now: creating another could hide that one.
func instructionFiles(place project.Place, a *registry.Adapter, scope registry.Scope) (files []string, err error) {
	name, other, root := a.Context.User, registry.ScopeProject, ""
	if scope == registry.ScopeProject {
		name, other = a.Context.Project, registry.ScopeUser
		if root, err = place.Root(); err != nil {
			return nil, err
		}
	}
	if name == "" {
		hint := `"agentid context" prints the text`
		if a.Context.Project+a.Context.User != "" {
			hint = "try --scope " + string(other)
		}
		return nil, fault.New("%s has no known %s file of instructions", a.ID, scope).Try("%s", hint)
	}
	choices := []string{name}
	for _, entry := range a.Context.Loads {
		if group := strings.Split(entry, "|"); slices.Contains(group, name) {
			choices = slices.Concat(group, choices)
			break
		}
	}
	for i, choice := range choices {
		path, err := resolve(place, a, choice, root)
		if err != nil {
			return nil, err
		}
		if textfile.Exists(path) || i == len(choices)-1 {
			files = append(files, path)
		}
	}
	if root != "" {
		err = paths.Confine(root, files[0])
		files = slices.DeleteFunc(files, func(path string) bool { return !paths.Within(root, path) })
	}
	return files, err
}

// setBlocks puts the blocks in the first file, and removes any others that were
// written for this harness.
func setBlocks(place project.Place, a *registry.Adapter, scope registry.Scope, files []string, blocks []edit.Block, dryRun bool) ([]edit.Change, error) {
	names, header := []string{userBlock(a)}, ""
	if scope == registry.ScopeProject {
		names, header = nil, a.Context.Header
		for _, name := range contextNames(a) {
			names = append(names, (&Source{name: name}).blockName())
		}
	}
	return edit.Reversibly(place.Lookup, dryRun, func(session *edit.Session) error {
		var done []*edit.Doc
		for _, path := range files {
			d, err := session.Open(path)
			if err != nil {
				return err
			}
			if slices.Contains(done, d) {
				continue
			}
			if err := setBlocksIn(d, header, names, blocks); err != nil {
				return err
			}
			if spans, _ := edit.Blocks(path, d.Text, true); len(spans) > 0 {
				session.Labels()["context "+path] = ""
			} else {
				delete(session.Labels(), "context "+path)
			}
			done, blocks = append(done, d), nil
		}
		return nil
	})
}

func setBlocksIn(d *edit.Doc, header string, names []string, blocks []edit.Block) error {
	if d.Text == "" && len(blocks) > 0 {
		d.Text = header
	}
	for _, b := range blocks {
		if err := d.SetBlock(b); err != nil {
			return err
		}
	}
	for _, name := range slices.Backward(names) {
		if !slices.ContainsFunc(blocks, func(b edit.Block) bool { return b.Name == name }) {
			if err := d.RemoveBlock(edit.Block{Name: name, Markdown: true}); err != nil {
				return err
			}
		}
	}
	if d.Text == header && d.Changed() {
		d.Text = ""
	}
	return nil
}
