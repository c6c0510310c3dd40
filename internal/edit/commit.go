package edit

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/textfile"
)

const tempPrefix = ".agentid-new-"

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
			if temps[i], err = d.stage(!s.options.NoSync); err != nil {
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

// stage writes the new content to a temporary file, and returns its name.
func (d *Doc) stage(sync bool) (string, error) {
	name := filepath.Join(filepath.Dir(d.resolved), tempPrefix+strconv.FormatUint(rand.Uint64(), 36))
	mode := os.FileMode(0o666)
	if d.info != nil || d.Private {
		mode = 0o600
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	_, err = f.WriteString(d.bom + d.Text)
	if err == nil && d.info != nil {
		keepOwner(f, d.info)
		err = f.Chmod(d.info.Mode())
	}
	if err == nil && sync {
		err = f.Sync()
	}
	return name, cmp.Or(err, f.Close())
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
		if strings.HasPrefix(entry.Name(), tempPrefix) {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
