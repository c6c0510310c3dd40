// Package program finds programs and starts them in this process's place.
package program

import (
	"errors"
	"os/exec"
	"path/filepath"

	"github.com/agentid/agentid/internal/fault"
)

// Find returns the path of a program, given a value of PATH. Relative folders on
// it are passed over: an agent can write to the current one.
func Find(name, searchPath string) (string, error) {
	if filepath.Base(name) != name {
		path, err := exec.LookPath(name)
		return path, fault.In(name, errors.Unwrap(err))
	}
	for _, dir := range filepath.SplitList(searchPath) {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", fault.In(name, exec.ErrNotFound)
}
