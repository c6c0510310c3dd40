//go:build !linux && !windows

package edit

func openForWriting(string) (open, known bool) { return false, false }
