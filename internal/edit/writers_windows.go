package edit

import (
	"errors"

	"golang.org/x/sys/windows"
)

// keepWritersOut opens the file without sharing it with writers, which Windows
// refuses while there is one. It lets go at once, since on Windows a writer that
// is kept out fails rather than waits.
func keepWritersOut(path string) (release func(), err error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return func() {}, err
	}
	h, err := windows.CreateFile(name, windows.GENERIC_READ, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE, nil, windows.OPEN_EXISTING, 0, 0)
	if err == nil {
		windows.CloseHandle(h)
	} else if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		err = errWriting
	}
	return func() {}, err
}
