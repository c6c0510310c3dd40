//go:build unix

package textfile

import (
	"os"
	"syscall"
)

// open goes around os.Open, which starts the runtime's network poller: that
// costs more than reading a small file.
func open(path string) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if err != syscall.EINTR {
			return nil, err
		}
	}
}
