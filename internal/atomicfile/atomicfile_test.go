package atomicfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
)

func TestKeepsHardLinks(t *testing.T) {
	dir := testkit.Dir(t)
	path, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	testkit.Write(t, path, "old")
	testkit.Check(t, os.Link(path, link))
	for _, text := range []string{"a longer text\n", "short", ""} {
		testkit.Check(t, File{Path: path, Text: text}.Write())
		if got := testkit.Read(t, link); got != text || len(testkit.Tree(t, dir)) != 3 {
			t.Errorf("the link has %q, want %q, in %q", got, text, testkit.Tree(t, dir))
		}
	}
}

func TestPrepareChangesNothing(t *testing.T) {
	dir := testkit.Dir(t)
	path := filepath.Join(dir, "file")
	testkit.Write(t, path, "old")
	before := testkit.Tree(t, dir)
	p, err := File{Path: path, Text: "new"}.Prepare()
	testkit.Check(t, err)
	p.Close()
	testkit.SameTree(t, dir, before)
}

func TestSweepLeavesOtherTags(t *testing.T) {
	dir := testkit.Dir(t)
	mine, err := File{Path: filepath.Join(dir, "mine"), Tag: "a"}.Prepare()
	testkit.Check(t, err)
	theirs, err := File{Path: filepath.Join(dir, "theirs"), Tag: "ab"}.Prepare()
	testkit.Check(t, err)
	Sweep(dir, "a")
	if errMine, errTheirs := mine.Commit(), theirs.Commit(); errMine == nil || errTheirs != nil {
		t.Errorf("got %v and %v", errMine, errTheirs)
	}
}
