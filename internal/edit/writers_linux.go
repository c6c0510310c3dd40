package edit

import (
	"errors"

	"golang.org/x/sys/unix"
)

// openForWriting asks for a read lease, which Linux refuses while any process
// has the file open for writing. Closing the file gives the lease back.
func openForWriting(path string) (open, known bool) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false, false
	}
	defer unix.Close(fd)
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	open = errors.Is(err, unix.EAGAIN) && !onNetwork(fd)
	return open, open || err == nil
}

// onNetwork reports whether a file system refuses leases for reasons of its own.
func onNetwork(fd int) bool {
	var stat unix.Statfs_t
	err := unix.Fstatfs(fd, &stat)
	kind := uint32(stat.Type)
	return err != nil || kind == unix.NFS_SUPER_MAGIC || kind == unix.CIFS_SUPER_MAGIC || kind == unix.SMB2_SUPER_MAGIC
}
