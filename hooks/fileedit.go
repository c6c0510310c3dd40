package hooks

import (
	"strings"

	"github.com/agentid/agentid/internal/edit"
)

// A fileEdit is one of the changes that a route makes to a file.
type fileEdit struct {
	file   string
	shared bool // it belongs to the shell route, which several routes use
	editor
}

type editor interface {
	install(*edit.Doc) error
	remove(*edit.Doc) error
	present(*edit.Doc) bool
	check(*edit.Doc) error // why the file cannot be edited
}

// generated is a file that is all agentid's.
type generated string

func (g generated) install(d *edit.Doc) error { return d.Generate(string(g)) }
func (generated) present(d *edit.Doc) bool    { return d.IsGenerated() }
func (generated) check(*edit.Doc) error       { return nil }

func (generated) remove(d *edit.Doc) error {
	d.Discard()
	return nil
}

// block is a few lines in a file of the user's.
type block edit.Block

func (b block) install(d *edit.Doc) error { return d.SetBlock(edit.Block(b)) }
func (b block) remove(d *edit.Doc) error  { return d.RemoveBlock(edit.Block(b)) }
func (b block) present(d *edit.Doc) bool  { return d.HasBlock(edit.Block(b)) }

func (b block) check(d *edit.Doc) error {
	_, err := edit.Blocks(d.Path, d.Text, b.Markdown)
	return err
}

// fill replaces each {{NAME}} of a script with its value, in one pass.
func fill(script string, pairs ...string) string {
	for i := 0; i < len(pairs); i += 2 {
		pairs[i] = "{{" + pairs[i] + "}}"
	}
	return strings.NewReplacer(pairs...).Replace(script)
}
