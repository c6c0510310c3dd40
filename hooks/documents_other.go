//go:build !windows

package hooks

import "path/filepath"

func documentsFolder(home string) string { return filepath.Join(home, "Documents") }
