package store

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// A Source is one file of instructions.
type Source struct {
	Path  string
	Scope registry.Scope
	Text  string // trimmed, and never empty
}

// blockName names the block that holds a copy of the source.
func (src *Source) blockName() string { return Name + "/" + filepath.Base(src.Path) }

// contextNames returns the files of a store that are meant for a harness.
func contextNames(a *registry.Adapter) []string {
	names := []string{"AGENTS.md"}
	for _, name := range append([]string{a.ID}, a.Aliases...) {
		if name != "" {
			names = append(names, name+".md")
		}
	}
	return names
}

// Context returns the instructions that a harness would not get by itself, the
// user's first, and an error for each file that was skipped.
func (s *Store) Context(a *registry.Adapter) (sources []Source, skipped []error) {
	sources, skipped = s.sources(a)
	return s.notLoaded(a, sources, ""), skipped
}

// Join returns the sources as one text.
func Join(sources []Source) string {
	var b strings.Builder
	for i, src := range sources {
		if i > 0 {
			b.WriteString("\n")
		}
		b.WriteString(src.Text + "\n")
	}
	return b.String()
}

func (s *Store) sources(a *registry.Adapter) (sources []Source, skipped []error) {
	add := func(dir string, scope registry.Scope) {
		for _, name := range contextNames(a) {
			src := Source{Path: filepath.Join(dir, name), Scope: scope}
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
	if !exists(src.Path) {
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
