package subagents

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
)

// Options say what to convert to.
type Options struct {
	Format     string // IR, or an adapter's Subagents.Format
	Out        string // the folder that the files are meant for, if any
	AllowWider bool
}

// A File is one converted agent.
type File struct {
	Name, Text string
}

// Known reports whether there is a format of this name.
func Known(format string) bool { return formatNamed(format) != nil }

// Convert converts every agent in some files and folders, and returns notes on
// how the results differ from them. If any fails, it returns all the failures
// and no file.
func Convert(paths []string, o Options) (files []File, notes []error, err error) {
	f, comment := formatNamed(o.Format), ""
	if o.Out != "" {
		comment = "# " + edit.Generated + ". Edit the source and convert it again.\n"
	}
	inputs, err := find(paths, o.Out)
	if err != nil {
		return nil, nil, err
	}
	var failures []error
	from := map[string]string{} // the input of each id
	for _, in := range inputs {
		a, err := read(in.path)
		if errors.Is(err, errNoFrontMatter) && !in.named {
			notes = append(notes, fault.At(in.path, 0, "skipped: it %w", errNoFrontMatter))
			continue
		}
		if err == nil && from[a.id] != "" {
			err = fault.At(in.path, 0, "has the same id as %s", from[a.id]).Try("rename one of them")
		}
		if err != nil {
			failures = append(failures, err)
			continue
		}
		from[a.id] = in.path

		c := conversion{agent: a, format: f, comment: comment}
		if !f.lossless {
			c.grant = grantFor(a, f)
		}
		text, err := f.write(&c)
		if len(c.wider) > 0 && !o.AllowWider {
			err = fault.At(in.path, 0, "converting would widen its powers: %s", strings.Join(c.wider, "; ")).Try("pass --allow-wider to accept that")
		}
		failures, files = append(failures, err), append(files, File{a.id + f.extension, text})
		if len(c.wider) > 0 {
			notes = append(notes, fault.At(in.path, 0, "widened: %s", strings.Join(c.wider, "; ")))
		}
		if len(c.notes) > 0 {
			notes = append(notes, fault.At(in.path, 0, "%s", strings.Join(c.notes, "; ")))
		}
	}
	if err := errors.Join(failures...); err != nil {
		return nil, nil, err
	}
	if len(files) == 0 {
		return nil, notes, errors.New("found no subagent to convert")
	}
	return files, notes, nil
}

type input struct {
	path  string
	named bool // rather than found in a folder
}

func find(paths []string, out string) (inputs []input, err error) {
	outInfo, _ := os.Stat(out)
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			inputs = append(inputs, input{root, true})
			continue
		}
		// The separator makes WalkDir follow a root that is a link.
		root += string(filepath.Separator)
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch ext := strings.ToLower(filepath.Ext(path)); {
			case err != nil || path == root:
				return fault.In(path, err)
			case entry.IsDir():
				if info, _ := entry.Info(); strings.HasPrefix(entry.Name(), ".") || os.SameFile(info, outInfo) {
					return fs.SkipDir
				}
			case !strings.HasPrefix(entry.Name(), ".") && (ext == ".md" || ext == ".json"):
				inputs = append(inputs, input{path: path})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return inputs, nil
}
