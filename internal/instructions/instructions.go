// Package instructions gives each harness the context in the .agents folders:
// AGENTS.md, and a file named for the harness.
package instructions

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

const commonContext = "AGENTS.md"

// contextNames returns the files of a store that are meant for a harness.
func contextNames(a *registry.Adapter) []string {
	names := []string{commonContext}
	for _, name := range append([]string{a.ID}, a.Aliases...) {
		if name != "" {
			names = append(names, name+".md")
		}
	}
	return names
}

// contextFiles finds those files. Letter case makes no difference, so that a
// CLAUDE.md works on Linux as it does on macOS.
func contextFiles(a *registry.Adapter, dir string, scope registry.Scope) (files []Source) {
	entries := textfile.List(dir)
	for _, name := range contextNames(a) {
		if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) }); i >= 0 {
			files = append(files, Source{Path: filepath.Join(dir, entries[i].Name()), Scope: scope, name: name})
		}
	}
	return files
}

// For returns the instructions that a harness would not get by itself, the
// user's first, and an error for each file that was skipped.
func For(place project.Place, a *registry.Adapter) (sources []Source, skipped []error) {
	sources, skipped = readAll(place, a)
	return notLoaded(place, a, sources, ""), skipped
}

func readAll(place project.Place, a *registry.Adapter) (sources []Source, skipped []error) {
	add := func(dir string, scope registry.Scope) {
		for _, src := range contextFiles(a, dir, scope) {
			if slices.ContainsFunc(sources, func(other Source) bool { return paths.Same(other.Path, src.Path) }) {
				continue
			}
			switch err := read(place, &src); {
			case err != nil && !textfile.Missing(err):
				skipped = append(skipped, err)
			case src.Text != "":
				sources = append(sources, src)
			}
		}
	}
	if user, err := place.User(); err == nil {
		add(user, registry.ScopeUser)
	}
	if root := place.Nearest(); root != "" {
		add(filepath.Join(root, project.Name), registry.ScopeProject)
	}
	return sources, skipped
}

func read(place project.Place, src *Source) error {
	if !textfile.Exists(src.Path) {
		return nil
	}
	// A clone could link to the user's keys, and so send them to a model.
	guarded := src.Scope == registry.ScopeProject && !paths.Within(place.Nearest(), src.Path)
	if guarded && !place.WasApproved(src.Path) {
		return project.Untrusted(src.Path, "skipped: links out of the project, and is %w")
	}
	data, err := textfile.Read(src.Path, textfile.MaxSource)
	if err == nil && guarded {
		err = place.CheckTrust(src.Path, data)
	}
	if err != nil {
		return err
	}
	text, err := textfile.Decode(src.Path, data)
	if err != nil {
		return err
	}
	text, _ = withoutBlocks(text)
	// Indented, a marker that is quoted or stray is no longer one.
	text = strings.ReplaceAll("\n"+text, "\n<!-- agentid:", "\n <!-- agentid:")
	if strings.TrimSpace(text) != "" {
		src.Text = strings.TrimRight(strings.TrimLeft(text, "\n"), " \t\n")
	}
	return nil
}

// withoutBlocks splits Markdown into the author's text and agentid's blocks.
func withoutBlocks(text string) (string, []edit.Span) {
	spans, _ := edit.Blocks("", text, true)
	var b strings.Builder
	at := 0
	for _, span := range spans {
		b.WriteString(text[at:span.Start])
		at = span.End
	}
	return b.String() + text[at:], spans
}

// DisplacedByAppend returns the file that a harness stops reading when it is given
// its append flag, so that the caller can pass that along too.
func DisplacedByAppend(place project.Place, a *registry.Adapter) (sources []Source) {
	if a.Context.AppendHides == "" {
		return nil
	}
	config, _ := paths.Expand(place.Lookup, a.Config...)
	for _, path := range resolveEntry(place, a, a.Context.AppendHides, place.Dir) {
		if filepath.Dir(path) != config && !paths.Within(place.Dir, path) {
			continue
		}
		if text, _ := textfile.ReadSource(path); strings.TrimSpace(text) != "" {
			sources = append(sources, Source{Path: path, Text: strings.TrimSpace(text)})
		}
	}
	return sources
}
