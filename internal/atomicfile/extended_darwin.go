package atomicfile

import (
	"errors"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// macOS keeps an access control list apart from the extended attributes, and
// only its C library copies one.
func copyExtended(to, from string) error {
	if hasACL(from) || hasACL(to) {
		return errors.ErrUnsupported
	}
	return copyXattrs(to, from)
}

func hasACL(path string) bool {
	name, err := syscall.BytePtrFromString(path)
	if err != nil {
		return false
	}
	request := unix.Attrlist{Bitmapcount: unix.ATTR_BIT_MAP_COUNT, Commonattr: unix.ATTR_CMN_EXTENDED_SECURITY}
	var reply struct {
		size, offset, length uint32
		_                    [4096]byte // room for the longest list
	}
	_, _, errno := syscall.Syscall6(syscall.SYS_GETATTRLIST,
		uintptr(unsafe.Pointer(name)), uintptr(unsafe.Pointer(&request)), uintptr(unsafe.Pointer(&reply)), unsafe.Sizeof(reply), 0, 0)
	return errno == 0 && reply.length > 0
}
