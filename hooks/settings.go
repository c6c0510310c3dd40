package hooks

import (
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/jsonc"
)

// Two of the kinds that jsonc.Kind returns.
const (
	jsonTrue  = 't'
	jsonFalse = 'f'
)

// settingIn returns the kind of a JSON file's value, or 0 if there is none.
func settingIn(file string, keys ...string) byte {
	root, _ := readSettings(file).JSON()
	return jsonc.Kind(jsonc.Member(root, keys...))
}

// disabledBy reports a setting that turns hooks off by being of that kind.
func disabledBy(file string, kind byte, keys ...string) []Problem {
	if settingIn(file, keys...) != kind {
		return nil
	}
	return []Problem{broken(file+`: "`+keys[0]+`" turns hooks off`, "remove that setting").losesContext()}
}

// dotagentsHooks names the files of a route that still run a hook of dotagents.
// Its hooks rewrite commands, and what they export then counts as a pin.
func dotagentsHooks(t *target) (problems []Problem) {
	var files []string
	for _, e := range t.ownEdits() {
		files = append(files, e.file)
	}
	for _, file := range slices.Compact(files) {
		d, err := edit.Read(file)
		if err != nil || !strings.Contains(d.Text, "dotagents") {
			continue
		}
		root, _ := d.JSON()
		if hooks := jsonc.Member(root, "hooks"); hooks != nil && strings.Contains(jsonc.Standard(hooks), "dotagents") {
			problems = append(problems, note(file+": a hook of dotagents is still installed", "remove it; docs/dotagents.md says what replaces it"))
		}
	}
	return problems
}

// readSettings returns a file as it is on disk, or an empty one if it cannot be read.
func readSettings(file string) *edit.Doc {
	d, err := edit.Read(file)
	if err != nil {
		return &edit.Doc{Path: file}
	}
	return d
}

// setting returns the value at a path of keys, or nil if there is none to read.
func setting(d *edit.Doc, path string) *jsonc.Value {
	root, _ := d.JSON()
	return jsonc.Member(root, strings.Split(path, ".")...)
}

// listed returns a string in the list at a path of keys, or nil.
func listed(d *edit.Doc, path, value string) *jsonc.Value {
	for _, item := range jsonc.All(setting(d, path)) {
		if jsonc.String(item.Value) == value {
			return item.Value
		}
	}
	return nil
}

func validJSON(d *edit.Doc) error {
	_, err := d.JSON()
	return err
}
