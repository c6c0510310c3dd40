package program

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
)

// IsBatch reports whether a program is a batch file, as npm installs on Windows.
func IsBatch(path string) bool {
	ext := strings.ToLower(filepath.Ext(path))
	return runtime.GOOS == "windows" && (ext == ".cmd" || ext == ".bat")
}

// batchCommandLine returns the command line with which cmd.exe runs a batch file
// and passes each argument on as text. It is built on every system so that every
// system tests it.
func batchCommandLine(path string, args []string) (string, error) {
	words := append([]string{path}, args...)
	for i, word := range words {
		if strings.ContainsAny(word, "\r\n") {
			return "", errors.New("a batch file cannot be given an argument of several lines")
		}
		// Backslashes count double before a quote, and only there.
		pieces := strings.Split(word, `"`)
		for j, piece := range pieces {
			pieces[j] += piece[len(strings.TrimRight(piece, `\`)):]
		}
		// An empty slice of %cd% keeps a percent sign from opening a variable.
		words[i] = `"` + strings.ReplaceAll(strings.Join(pieces, `""`), "%", "%%cd:~,%") + `"`
	}
	return `cmd.exe /e:on /v:off /d /s /c "` + strings.Join(words, " ") + `"`, nil
}
