package edit

import (
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
)

// Reversibly is Run with the journal in the user's state folder.
func Reversibly(lookup registry.Lookup, dryRun bool, edit func(*Session) error) ([]Change, error) {
	dir, err := state.Find(lookup)
	if err != nil {
		return nil, err
	}
	return Run(Options{Dir: string(dir), Journal: true, DryRun: dryRun}, edit)
}

// ReadLabels returns the labels of that journal, and changes nothing.
func ReadLabels(lookup registry.Lookup) (map[string]string, error) {
	dir, err := state.Find(lookup)
	if err != nil {
		return nil, err
	}
	j := newJournal()
	err = j.load(string(dir))
	return j.Labels, err
}

// Read returns a file as it is on disk. Changes to the Doc are never written.
func Read(path string) (*Doc, error) {
	s := Session{journal: newJournal(), byPath: map[string]*Doc{}}
	return s.Open(path)
}
