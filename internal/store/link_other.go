//go:build !windows

package store

import "os"

func linkFolder(target, _, link string) error { return os.Symlink(target, link) }
