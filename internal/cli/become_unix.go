//go:build unix

package cli

import (
	"syscall"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/stamp"
)

// become replaces this process with a program. It returns only if it could not.
func (a *app) become(path string, argv []string, env stamp.Env) error {
	return fault.In(path, syscall.Exec(path, argv, env.List()))
}

func documentsFolder() string { return "" }
