//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

func hardLinked(_ string, info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

// copyAttributes makes a new file like the one at path, or fails.
func copyAttributes(to *os.File, path string, info fs.FileInfo) error {
	stat := info.Sys().(*syscall.Stat_t)
	if err := to.Chown(int(stat.Uid), int(stat.Gid)); err != nil {
		return err
	}
	if err := copyExtended(to.Name(), path); err != nil {
		return err
	}
	return to.Chmod(info.Mode())
}
