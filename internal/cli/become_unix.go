//go:build unix

package cli

import (
	"syscall"

	"github.com/agentid/agentid/internal/fault"
)

// become replaces this process with a program. It returns only if it could not.
func (a *app) become(path string, argv, env []string) error {
	return fault.In(path, syscall.Exec(path, argv, env))
}

func documentsFolder() string { return "" }
