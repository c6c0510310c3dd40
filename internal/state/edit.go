package state

import (
	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/registry"
)

// Edit runs a session of reversible edits, with its journal in the state folder.
func Edit(lookup registry.Lookup, dryRun bool, do func(*edit.Session) error) ([]edit.Change, error) {
	dir, err := Find(lookup)
	if err != nil {
		return nil, err
	}
	return edit.Run(edit.Options{Dir: string(dir), Journal: true, DryRun: dryRun}, do)
}
