//go:build unix

package program

import (
	"syscall"

	"github.com/agentid/agentid/internal/fault"
)

// Replace replaces this process with a program. It returns only if it could not.
func Replace(path string, argv, env []string) (status int, err error) {
	return 1, fault.In(path, syscall.Exec(path, argv, env))
}
