// Package atomicfile replaces files so that a reader sees the old content or
// the new, and never a part.
package atomicfile

import (
	"cmp"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/agentid/agentid/internal/fault"
)

// TempPrefix starts the name of each temporary file.
const TempPrefix = ".agentid-new-"

// A File is the new content of a path.
type File struct {
	Path string
	Text string

	Like    fs.FileInfo // the file whose mode and owner it takes, if any
	Private bool        // with no such file, only its owner may read it
	Sync    bool        // wait for the disk
}

// Stage writes the content to a temporary file beside the path, and returns
// that file's name. The caller renames or removes it, even after an error.
func (f File) Stage() (temp string, err error) {
	temp = filepath.Join(filepath.Dir(f.Path), TempPrefix+strconv.FormatUint(rand.Uint64(), 36))
	mode := os.FileMode(0o666)
	if f.Like != nil || f.Private {
		mode = 0o600
	}
	out, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	_, err = out.WriteString(f.Text)
	if err == nil && f.Like != nil {
		keepOwner(out, f.Like)
		err = out.Chmod(f.Like.Mode())
	}
	if err == nil && f.Sync {
		err = out.Sync()
	}
	return temp, cmp.Or(err, out.Close())
}

// Write replaces the file in one step.
func (f File) Write() error {
	temp, err := f.Stage()
	if err == nil {
		err = os.Rename(temp, f.Path)
	}
	if err != nil {
		os.Remove(temp)
	}
	return fault.In(f.Path, err)
}
