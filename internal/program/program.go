// Package program finds programs and starts them in this process's place.
package program

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/paths"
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

// Self returns the path by which this program was reached. The executable's real
// path is a last resort: under Homebrew or Nix it changes with each upgrade.
func Self() string {
	executable, err := os.Executable()
	if err != nil { // as without /proc
		executable, _ = exec.LookPath(os.Args[0])
	}
	for _, name := range []string{"agentid", os.Args[0]} {
		path, _ := exec.LookPath(name)
		absolute, err := filepath.Abs(path)
		if err == nil && paths.Same(path, executable) {
			return absolute
		}
	}
	return executable
}
