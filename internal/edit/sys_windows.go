package edit

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// tryLock opens a file without sharing, since Windows cannot lock a folder. One
// file in the user's temporary folder stands for all. unlock is nil if someone
// else holds it.
func tryLock(string) (unlock func(), err error) {
	name, err := windows.UTF16PtrFromString(filepath.Join(os.TempDir(), "agentid.lock"))
	if err != nil {
		return nil, err
	}
	h, err := windows.CreateFile(name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_ALWAYS, windows.FILE_ATTRIBUTE_NORMAL, 0)
	switch {
	case errors.Is(err, windows.ERROR_SHARING_VIOLATION):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return func() { _ = windows.CloseHandle(h) }, nil
}
