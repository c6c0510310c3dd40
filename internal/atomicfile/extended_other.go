//go:build unix && !linux && !darwin

package atomicfile

import "errors"

// Nothing here reads this system's access control lists, so a file is
// overwritten in place, which keeps them.
func copyExtended(_, _ string) error { return errors.ErrUnsupported }
