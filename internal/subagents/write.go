package subagents

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/paths"
)

// manifest lists, each after its digest, the generated files of a folder that
// cannot say so themselves: the IR has no room for a comment.
const manifest = ".agentid-generated"

// digest is the same after git has changed the line ends.
func digest(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n"))))
}

func formatManifest(digests map[string]string) string {
	var b strings.Builder
	b.WriteString("# " + edit.Generated + "\n")
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		b.WriteString(digests[name] + "  " + name + "\n")
	}
	return b.String()
}

// Write writes all the files into a folder, or none. It overwrites only files
// that it generated.
func Write(dir string, files []File) ([]edit.Change, error) {
	changes, err := edit.Run(edit.Options{Dir: dir, NoSync: true}, func(s *edit.Session) error {
		list, err := s.Open(filepath.Join(dir, manifest))
		if err != nil {
			return err
		}
		digests := map[string]string{}
		for line := range strings.Lines(list.Text) {
			if sum, name, ok := strings.Cut(strings.TrimSpace(line), "  "); ok {
				digests[name] = sum
			}
		}
		var failures []error
		var listAgain bool
		for _, file := range files {
			d, err := s.Open(filepath.Join(dir, file.Name))
			switch {
			case err != nil || d.Text == file.Text:
			case d.IsLink():
				err = fault.At(d.Path, 0, "is a link, which agentid did not generate").Try("remove it, then try again")
			case filepath.Ext(file.Name) != ".json":
				err = d.Generate(file.Text)
			default:
				if digests[file.Name] == digest(d.Text) {
					d.Text = ""
				}
				err, digests[file.Name], listAgain = d.Generate(file.Text), digest(file.Text), true
			}
			failures = append(failures, err)
		}
		if listAgain {
			failures = append(failures, paths.Confine(dir, list.Path), list.Generate(formatManifest(digests)))
		}
		return errors.Join(failures...)
	})
	return slices.DeleteFunc(changes, func(c edit.Change) bool { return filepath.Base(c.Path) == manifest }), err
}
