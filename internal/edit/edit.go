// Package edit changes other programs' files so that the change can be undone
// to the byte.
//
// A [Session] makes its edits in memory, under a lock, and writes only if all
// of them succeed. Each file is then replaced in one step, through any symlink
// and with its mode, so that a crash leaves it whole. What undoing an edit needs
// to know, such as whether the file was there before, goes in a journal.
package edit

import "maps"

// Options say how a session runs.
type Options struct {
	// Dir is the folder to lock, which is made if need be.
	Dir string

	// Journal keeps a journal in Dir, which makes the edits reversible.
	Journal bool

	// DryRun reports the changes without making them.
	DryRun bool

	// NoSync does not wait for the disk, for files that can be made again.
	NoSync bool
}

// A Change is one file that a session changed.
type Change struct {
	Path             string
	Before, After    string
	Created, Removed bool
}

// A Session is a set of edits that are made together.
type Session struct {
	options Options
	journal *journal
	docs    []*Doc
	byPath  map[string]*Doc
}

// Run calls edit, then writes what it changed. If edit fails, it writes nothing.
func Run(options Options, edit func(*Session) error) (changes []Change, err error) {
	s := &Session{options: options, journal: newJournal(), byPath: map[string]*Doc{}}
	if !options.DryRun {
		unlock, err := s.lock()
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	if options.Journal {
		if err := s.journal.load(options.Dir); err != nil {
			return nil, err
		}
	}
	if err = edit(s); err == nil {
		changes, err = s.commit()
	}
	if !options.DryRun {
		if errJournal := s.journal.finish(); err == nil {
			err = errJournal
		}
	}
	return changes, err
}

// AllOrNothing calls edit, and takes back what it did to the session if it fails.
func (s *Session) AllOrNothing(edit func() error) error {
	labels := maps.Clone(s.journal.Labels)
	saved := make([]Doc, len(s.docs))
	for i, d := range s.docs {
		saved[i] = *d
		saved[i].notes = maps.Clone(d.notes)
	}
	err := edit()
	if err != nil {
		for _, d := range s.docs[len(saved):] {
			delete(s.byPath, d.resolved)
		}
		s.docs, s.journal.Labels = s.docs[:len(saved)], labels
		for i, d := range s.docs {
			*d = saved[i]
		}
	}
	return err
}

// Labels returns what the journal remembers for its callers, who may change it.
// The journal, and the folders made for it, last as long as any label does.
func (s *Session) Labels() map[string]string { return s.journal.Labels }
