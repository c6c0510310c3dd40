package edit

import (
	"errors"

	"golang.org/x/sys/unix"
)

// keepWritersOut takes a read lease, which Linux refuses while any process has the
// file open for writing. One that opens it meanwhile waits for the release. Any
// error but errWriting means that there is no telling.
func keepWritersOut(path string) (release func(), err error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return func() {}, err
	}
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	if errors.Is(err, unix.EAGAIN) && !onNetwork(fd) {
		err = errWriting
	}
	return func() {
		// A child that is being forked shares the descriptor, and would keep the lease.
		_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_UNLCK)
		unix.Close(fd)
	}, err
}

// onNetwork reports whether a file system refuses leases for reasons of its own.
func onNetwork(fd int) bool {
	var stat unix.Statfs_t
	err := unix.Fstatfs(fd, &stat)
	kind := uint32(stat.Type)
	return err != nil || kind == unix.NFS_SUPER_MAGIC || kind == unix.CIFS_SUPER_MAGIC || kind == unix.SMB2_SUPER_MAGIC
}
