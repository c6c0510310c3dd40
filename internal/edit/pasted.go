package edit

import "strings"

// A harness may paste a script into a longer command line, as Claude Code 2.1.83
// does with its env file. A comment on the script's last line would swallow the
// rest of that line, so the end marker is followed by a command that does nothing.
const noCommand = ":\n"

// SetPastedBlock is SetBlock for sh code that may be pasted into a command line.
func (d *Doc) SetPastedBlock(b Block) error {
	end := "\n" + b.Marker("end") + "\n"
	d.Text = strings.ReplaceAll(d.Text, end+noCommand, end)
	err := d.SetBlock(b)
	d.Text = strings.ReplaceAll(d.Text, end, end+noCommand)
	return err
}

// RemovePastedBlock undoes SetPastedBlock or SetBlock.
func (d *Doc) RemovePastedBlock(b Block) error {
	end := "\n" + b.Marker("end") + "\n"
	d.Text = strings.ReplaceAll(d.Text, end+noCommand, end)
	return d.RemoveBlock(b)
}
