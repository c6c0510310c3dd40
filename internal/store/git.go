package store

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
)

// An exposure is a file or link that holds, or points at, a source.
type exposure struct{ file, source string }

// Exposed returns a warning if git would commit a file but not its source.
func Exposed(file, source string) []error { return exposed([]exposure{{file, source}}) }

// exposed returns a warning if git would commit a file but not its source. All
// the files are in one folder. Without git it says nothing.
func exposed(all []exposure) []error {
	if len(all) == 0 {
		return nil
	}
	dir, _ := edit.Resolve(filepath.Dir(all[0].file))
	repo := nearest(dir, ".git", nil)
	if repo == "" {
		return nil
	}
	var input strings.Builder
	sources := make([]string, len(all)) // empty if outside the repository
	for i, e := range all {
		all[i].file = filepath.Join(dir, filepath.Base(e.file))
		input.WriteString(all[i].file + "\x00")
		if resolved, err := edit.Resolve(e.source); err == nil && strings.HasPrefix(resolved, repo+string(filepath.Separator)) {
			sources[i] = resolved
			input.WriteString(resolved + "\x00")
		}
	}
	// The repository's own settings must not get to run a program.
	git := exec.Command("git", "-C", repo, "-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin")
	git.Stdin = strings.NewReader(input.String())
	output, _ := git.Output()
	if code := git.ProcessState.ExitCode(); code != 0 && code != 1 {
		return nil
	}
	ignored := map[string]bool{"": true}
	for path := range strings.SplitSeq(string(output), "\x00") {
		ignored[path] = true
	}
	for i, e := range all {
		if !ignored[e.file] && ignored[sources[i]] {
			return []error{fault.At(e.file, 0, "git would commit this, but it relies on %s, which is private", e.source).
				Try("add it to .gitignore or .git/info/exclude")}
		}
	}
	return nil
}
