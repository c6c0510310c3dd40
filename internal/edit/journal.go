package edit

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentid/agentid/internal/atomicfile"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/textfile"
)

const (
	journalName    = "edits.json"
	journalVersion = 1
)

// The journal holds what the edited files cannot say about themselves. Without
// it an edit is still undone, but may leave an empty file or folder behind.
type journal struct {
	Version int                          `json:"version"`
	Labels  map[string]string            `json:"labels"`
	Files   map[string]map[string]string `json:"files"`   // notes, by real path
	Folders []string                     `json:"folders"` // those that agentid made

	file      *Doc              // nil if it is not kept
	loaded    map[string]string // the labels as they were
	committed bool
}

func newJournal() *journal {
	return &journal{Version: journalVersion, Labels: map[string]string{}, Files: map[string]map[string]string{}}
}

func (j *journal) load(dir string) error {
	path := filepath.Join(dir, journalName)
	data, err := textfile.Read(path, textfile.MaxSettings)
	if err != nil && !textfile.Missing(err) {
		return err
	}
	if err == nil {
		var stored journal
		if json.Unmarshal(data, &stored) != nil || stored.Version != journalVersion {
			return fault.At(path, 0, "damaged, or written by a newer agentid").Try("upgrade agentid, or delete the file; uninstalling may then leave empty files behind")
		}
		maps.Copy(j.Labels, stored.Labels)
		maps.Copy(j.Files, stored.Files)
		j.Folders = append(j.Folders, stored.Folders...)
	}
	j.file, j.loaded = &Doc{Path: path, resolved: path, was: string(data)}, maps.Clone(j.Labels)
	return nil
}

// add records a file's notes before it is written. The old ones stay until
// settle, in case it never is.
func (j *journal) add(d *Doc) {
	notes := map[string]string{}
	if d.info != nil {
		maps.Copy(notes, j.Files[d.resolved])
	}
	maps.Copy(notes, d.notes)
	j.Files[d.resolved] = notes
}

func (j *journal) settle(d *Doc) {
	if j.Files[d.resolved] = d.notes; d.removed() || len(d.notes) == 0 {
		delete(j.Files, d.resolved)
	}
}

func (j *journal) save() error {
	if j.file == nil {
		return nil
	}
	data, err := json.MarshalIndent(j, "", "  ")
	if j.file.Text = string(data) + "\n"; err != nil || !j.file.Changed() || j.idle() && j.file.was == "" {
		return err
	}
	if err := (atomicfile.File{Path: j.file.Path, Text: j.file.Text, Sync: true}).Write(); err != nil {
		return err
	}
	j.file.was = j.file.Text
	return nil
}

func (j *journal) idle() bool { return len(j.Labels) == 0 }

// finish removes the folders that agentid made and no longer uses, and the
// journal itself once there is nothing left to undo.
func (j *journal) finish() error {
	if !j.committed {
		j.Labels = j.loaded
	}
	if j.file != nil && j.idle() {
		os.Remove(j.file.resolved)
		j.file = nil
	}
	slices.Sort(j.Folders)
	var kept []string
	for _, dir := range slices.Backward(slices.Compact(j.Folders)) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() && os.Remove(dir) != nil {
			kept = append(kept, dir)
		}
	}
	slices.Reverse(kept)
	j.Folders = kept
	return j.save()
}

// MakeDir makes a folder and its parents, to be removed again once empty.
func (s *Session) MakeDir(dir string) error { return s.makeDir(dir, 0o777) }

func (s *Session) makeDir(dir string, mode fs.FileMode) error {
	if s.options.DryRun {
		return nil
	}
	err := os.Mkdir(dir, mode)
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir {
		if err := s.makeDir(filepath.Dir(dir), mode); err != nil {
			return err
		}
		err = os.Mkdir(dir, mode)
	}
	if err == nil {
		s.journal.Folders = append(s.journal.Folders, dir)
	} else if info, errStat := os.Stat(dir); errStat != nil || !info.IsDir() {
		return fault.In(dir, err)
	}
	return nil
}
