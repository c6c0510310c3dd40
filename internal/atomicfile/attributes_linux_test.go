package atomicfile

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agentid/agentid/internal/testkit"
)

func TestKeepsAccessControlLists(t *testing.T) {
	run := func(name string, args ...string) string {
		output, err := exec.Command(testkit.Program(t, name), args...).Output()
		testkit.Check(t, err)
		return string(output)
	}
	dir := testkit.Dir(t)
	with, without := filepath.Join(dir, "with"), filepath.Join(dir, "without")
	testkit.Check(t, errors.Join(os.WriteFile(with, nil, 0o600), os.WriteFile(without, nil, 0o640)))
	run("setfacl", "-m", "user:1234:r", with)
	run("setfacl", "-m", "default:user:5678:rw", dir) // which a new file inherits
	for _, path := range []string{with, without} {
		before := run("getfacl", path)
		replaced := writeAndCheckReplaced(t, path)
		if after := run("getfacl", path); after != before || !replaced {
			t.Errorf("replaced %v, and\n%s became\n%s", replaced, before, after)
		}
	}
}

func TestKeepsExtendedAttributes(t *testing.T) {
	path := filepath.Join(testkit.Dir(t), "file")
	testkit.Write(t, path, "old")
	if err := unix.Setxattr(path, "user.note", []byte("mine"), 0); err != nil {
		testkit.Missing(t, "a file system with extended attributes")
	}
	replaced := writeAndCheckReplaced(t, path)
	if got, err := xattrs(path); err != nil || got["user.note"] != "mine" || !replaced {
		t.Errorf("replaced %v, with %q and %v", replaced, got, err)
	}
}

// writeAndCheckReplaced reports whether a write went by a rename.
func writeAndCheckReplaced(t *testing.T, path string) bool {
	before, err := os.Stat(path)
	testkit.Check(t, errors.Join(err, File{Path: path, Text: "new"}.Write()))
	after, err := os.Stat(path)
	testkit.Check(t, err)
	return !os.SameFile(before, after) && testkit.Read(t, path) == "new"
}
