package instructions

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/registry"
)

// A Source is one file of instructions.
type Source struct {
	Path  string
	Scope registry.Scope
	Text  string // trimmed, and never empty

	name string // the one of contextNames that it has, in whatever letter case
}

// blockName names the block that holds a copy of the source.
func (src *Source) blockName() string { return project.Name + "/" + src.name }

// blockBody is that copy. Several harnesses read the files that hold one, so a
// harness's own instructions say whose they are.
func (src *Source) blockBody(a *registry.Adapter) string {
	if src.name == commonContext {
		return src.Text + "\n"
	}
	whose := "instructions for " + cmp.Or(a.Name, a.ID) + " only"
	return "Start of " + whose + ".\n\n" + src.Text + "\n\nEnd of " + whose + ".\n"
}

// pointer stands in for the source's text.
func (src *Source) pointer() string {
	return "Follow the instructions in `" + src.Path + "`. Read it now, unless you have been given its text."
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

// JoinWithin is Join for a reader that would cut off a text of more than limit
// characters, if that is not 0. The longest sources give way to pointers.
func JoinWithin(sources []Source, limit int) string {
	sources = slices.Clone(sources)
	for range sources {
		if limit == 0 || len(utf16.Encode([]rune(Join(sources)))) <= limit { // as JavaScript counts
			break
		}
		longest := &sources[slices.Index(sources, slices.MaxFunc(sources, func(a, b Source) int { return len(a.Text) - len(b.Text) }))]
		longest.Text = longest.pointer()
	}
	return Join(sources)
}
