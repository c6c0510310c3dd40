package textfile

import (
	"io/fs"
	"os"
)

// Exists reports whether a path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// List returns a folder's entries by name, or none if it cannot be read.
func List(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir)
	return entries
}
