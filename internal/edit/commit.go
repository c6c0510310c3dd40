package edit

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/agentid/agentid/internal/atomicfile"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/textfile"
)

// ReadOnly reports whether a file is one that a session refuses to replace.
func ReadOnly(info os.FileInfo) bool { return info.Mode()&0o200 == 0 }

// commit writes every new file beside its target before it replaces any, so
// that a full disk changes nothing.
func (s *Session) commit() (changes []Change, err error) {
	var changed []*Doc
	for _, d := range s.docs {
		if !d.Changed() {
			continue
		}
		if d.info != nil && ReadOnly(d.info) {
			err = fault.At(d.Path, 0, "read-only").Try("make it writable, or make the change that --dry-run shows where it comes from")
		}
		changed = append(changed, d)
	}
	if s.options.DryRun {
		for _, d := range changed {
			changes = append(changes, d.change())
		}
		return changes, err
	}
	if err != nil {
		return nil, err
	}

	temps := make([]string, len(changed))
	defer func() {
		for _, temp := range temps[len(changes):] {
			os.Remove(temp)
		}
	}()
	ready := map[string]bool{}
	for i, d := range changed {
		if dir := filepath.Dir(d.resolved); !ready[dir] {
			if err := s.MakeDir(dir); err != nil {
				return nil, err
			}
			sweep(dir)
			ready[dir] = true
		}
		if !d.removed() {
			file := atomicfile.File{Path: d.resolved, Text: d.bom + d.Text, Like: d.info, Private: d.Private, Sync: !s.options.NoSync}
			temps[i], err = file.Stage()
			if err != nil {
				return nil, fault.In(d.Path, err)
			}
		}
		s.journal.add(d)
	}
	if err := s.journal.save(); err != nil {
		return nil, err
	}
	for i, d := range changed {
		if err := d.replace(temps[i]); err != nil {
			return changes, fault.In(d.Path, err)
		}
		s.journal.settle(d)
		changes = append(changes, d.change())
	}
	s.journal.committed = true
	return changes, nil
}

func (d *Doc) change() Change {
	c := Change{Path: d.Path, Before: d.was, Created: d.info == nil, Removed: d.removed()}
	if !c.Removed {
		c.After = d.bom + d.Text
	}
	return c
}

func (d *Doc) replace(temp string) error {
	// The file's own program takes no part in our lock.
	if now, _ := textfile.Read(d.resolved, textfile.MaxSettings); string(now) != d.was {
		return fault.New("changed by another program meanwhile").Try("try again")
	}
	if d.removed() {
		return os.Remove(d.resolved)
	}
	return os.Rename(temp, d.resolved)
}

// sweep removes the temporary files of a run that was killed.
func sweep(dir string) {
	for _, entry := range textfile.List(dir) {
		if strings.HasPrefix(entry.Name(), atomicfile.TempPrefix) {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
