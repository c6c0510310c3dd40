package atomicfile

import (
	"bytes"
	"cmp"
	"io"
	"os"
)

// overwrite changes a file in place, in steps that each leave it whole. Blank
// lines at the end mean nothing in any file that agentid writes, so the file is
// first grown with them, which is where a full disk shows. One call then writes
// the text, padded in the same way, and the padding is cut off.
func (f File) overwrite() error {
	out, err := os.OpenFile(f.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer out.Close()
	oldSize, err := out.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	newSize := int64(len(f.Text))
	padded := bytes.Repeat([]byte("\n"), int(max(oldSize, newSize)))
	if _, err := out.Write(padded[oldSize:]); err != nil {
		return cmp.Or(out.Truncate(oldSize), err)
	}
	copy(padded, f.Text)
	if _, err := out.WriteAt(padded, 0); err != nil {
		return err
	}
	if err := out.Truncate(newSize); err != nil || !f.Sync {
		return err
	}
	return out.Sync()
}
