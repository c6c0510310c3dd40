//go:build !linux && !windows

package edit

import "errors"

func keepWritersOut(string) (release func(), err error) { return func() {}, errors.ErrUnsupported }
