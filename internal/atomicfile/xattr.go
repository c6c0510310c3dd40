//go:build linux || darwin

package atomicfile

import (
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// copyXattrs gives a file the extended attributes of another, and no others: it
// may have inherited some from its folder.
func copyXattrs(to, from string) error {
	want, errWant := xattrs(from)
	have, errHave := xattrs(to)
	failures := []error{errWant, errHave}
	for name := range have {
		if _, wanted := want[name]; !wanted {
			failures = append(failures, unix.Removexattr(to, name))
		}
	}
	for name, value := range want {
		if current, ok := have[name]; !ok || current != value {
			failures = append(failures, unix.Setxattr(to, name, []byte(value), 0))
		}
	}
	return errors.Join(failures...)
}

func xattrs(path string) (map[string]string, error) {
	names, err := readSized(func(buf []byte) (int, error) { return unix.Listxattr(path, buf) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
		values[name], err = readSized(func(buf []byte) (int, error) { return unix.Getxattr(path, name, buf) })
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// readSized calls read once for the size, and again for the content.
func readSized(read func([]byte) (int, error)) (string, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return "", err
	}
	buf := make([]byte, size)
	size, err = read(buf)
	if err != nil {
		return "", err
	}
	return string(buf[:size]), nil
}
