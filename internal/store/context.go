package store

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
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

// Context returns the instructions that a harness would not get by itself, the
// user's first, and an error for each file that was skipped.
func (s *Store) Context(a *registry.Adapter) (sources []Source, skipped []error) {
	sources, skipped = s.sources(a)
	return s.notLoaded(a, sources, ""), skipped
}

func (s *Store) sources(a *registry.Adapter) (sources []Source, skipped []error) {
	add := func(dir string, scope registry.Scope) {
		for _, src := range contextFiles(a, dir, scope) {
			if slices.ContainsFunc(sources, func(other Source) bool { return sameFile(other.Path, src.Path) }) {
				continue
			}
			switch err := s.read(&src); {
			case err != nil && !textfile.Missing(err):
				skipped = append(skipped, err)
			case src.Text != "":
				sources = append(sources, src)
			}
		}
	}
	if s.userErr == nil {
		add(s.user, registry.ScopeUser)
	}
	if root := s.Project(); root != "" {
		add(filepath.Join(root, Name), registry.ScopeProject)
	}
	return sources, skipped
}

func (s *Store) read(src *Source) error {
	if !textfile.Exists(src.Path) {
		return nil
	}
	// A clone could link to the user's keys, and so send them to a model.
	guarded := src.Scope == registry.ScopeProject && !edit.Within(s.Project(), src.Path)
	if guarded && s.approved(src.Path) == "" {
		return untrusted(src.Path, "skipped: links out of the project, and is %w")
	}
	data, err := textfile.Read(src.Path, textfile.MaxSource)
	if err == nil && guarded {
		err = s.checkTrust(src.Path, data)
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
func (s *Store) DisplacedByAppend(a *registry.Adapter) (sources []Source) {
	if a.Context.AppendHides == "" {
		return nil
	}
	config, _ := s.lookup.Path(a.Config...)
	for _, path := range s.resolveEntry(a, a.Context.AppendHides, s.dir) {
		if filepath.Dir(path) != config && !edit.Within(s.dir, path) {
			continue
		}
		if text, _ := textfile.ReadSource(path); strings.TrimSpace(text) != "" {
			sources = append(sources, Source{Path: path, Text: strings.TrimSpace(text)})
		}
	}
	return sources
}
