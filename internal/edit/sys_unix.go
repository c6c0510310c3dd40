//go:build unix

package edit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// tryLock locks the folder itself, which leaves no file behind. unlock is nil
// if someone else holds it.
func tryLock(dir string) (unlock func(), err error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		locked, _ := f.Stat()
		if now, _ := os.Stat(dir); os.SameFile(locked, now) {
			return func() { f.Close() }, nil
		}
	}
	f.Close()
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, nil
	}
	return nil, err
}

// keepOwner matters when root edits a user's file. Anyone else may not give a
// file away, and need not.
func keepOwner(f *os.File, was fs.FileInfo) {
	if stat, ok := was.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(int(stat.Uid), int(stat.Gid))
	}
}

// RealPath returns the path, with no link in it, of a file that exists.
func RealPath(path string) (string, error) { return filepath.EvalSymlinks(path) }
