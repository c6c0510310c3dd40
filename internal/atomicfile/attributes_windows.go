package atomicfile

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

func hardLinked(path string, _ fs.FileInfo) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var info windows.ByHandleFileInformation
	err = windows.GetFileInformationByHandle(windows.Handle(f.Fd()), &info)
	return err == nil && info.NumberOfLinks > 1
}

// copyAttributes fails unless a new file has inherited from its folder the same
// owner and access control list as the one at path has.
func copyAttributes(to *os.File, path string, _ fs.FileInfo) error {
	if security(to.Name()) != security(path) {
		return errors.ErrUnsupported
	}
	return nil
}

// security is empty on a file system that keeps no owners.
func security(path string) string {
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION|windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return ""
	}
	return descriptor.String()
}
