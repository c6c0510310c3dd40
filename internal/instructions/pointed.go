package instructions

import (
	"slices"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/project"
	"github.com/agentid/agentid/registry"
)

// NotPointedTo drops the user's sources if [Write] has told the harness where they
// are. What is left of the result of [For] reaches it only by a hook or a flag.
func NotPointedTo(place project.Place, a *registry.Adapter, sources []Source) []Source {
	files, _ := instructionFiles(place, a, registry.ScopeUser) // with none, there is no pointer
	pointed := slices.ContainsFunc(files, func(file string) bool {
		d, err := edit.Read(file)
		return err == nil && d.HasBlock(edit.Block{Name: userBlock(a), Markdown: true})
	})
	return slices.DeleteFunc(slices.Clone(sources), func(src Source) bool { return pointed && src.Scope == registry.ScopeUser })
}
