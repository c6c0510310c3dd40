package store

import (
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/suggest"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
)

// adapterDocument is an adapter file in TOML.
type adapterDocument struct {
	Harness map[string]registry.Adapter `toml:"harness"`
}

// Registry returns the built-in harnesses as amended by the user's adapter
// files, which apply in order of name. A broken file is skipped whole. A project
// has no adapters: they decide who is driving, and so whether trust is asked for.
func (s *Store) Registry() (r *registry.Registry, broken []error) {
	r = registry.Builtin()
	if s.userErr != nil {
		return r, nil
	}
	dir := filepath.Join(s.user, "adapters")
	for _, entry := range textfile.List(dir) {
		amend := amendFromTOML
		switch ext := strings.ToLower(filepath.Ext(entry.Name())); {
		case strings.HasPrefix(entry.Name(), "."), ext != ".toml" && ext != ".json":
			continue
		case ext == ".json":
			amend = amendFromRules
		}
		path := filepath.Join(dir, entry.Name())
		text, err := textfile.ReadSource(path)
		next := r
		if err == nil {
			next, err = amend(r, path, text)
		}
		if err != nil {
			broken = append(broken, err)
			continue
		}
		r = next
	}
	return r, broken
}

// FormatAdapters returns an adapter file that describes the adapters.
func FormatAdapters(adapters []registry.Adapter) (string, error) {
	var tables []string
	for _, a := range adapters {
		var b strings.Builder
		e := toml.NewEncoder(&b)
		e.Indent = ""
		if err := e.Encode(adapterDocument{map[string]registry.Adapter{a.ID: a}}); err != nil {
			return "", err
		}
		tables = append(tables, strings.TrimPrefix(b.String(), "[harness]\n"))
	}
	return strings.Join(tables, "\n"), nil
}

func amendFromTOML(r *registry.Registry, path, text string) (*registry.Registry, error) {
	f, err := parseTOML(path, text)
	if err != nil {
		return nil, err
	}
	if err := checkAdapterKeys(f); err != nil {
		return nil, err
	}
	var doc adapterDocument
	if err := f.decode(&doc); err != nil {
		return nil, err
	}
	if len(doc.Harness) > maxAdapters {
		return nil, tooManyAdapters(path)
	}
	var adapters []registry.Adapter
	written := map[string]string{} // the name that the file uses for each ID
	for _, key := range f.meta.Keys() {
		if len(key) < 2 {
			continue
		}
		name := key[1]
		given, ok := doc.Harness[name]
		if !ok {
			continue
		}
		delete(doc.Harness, name)
		a, err := r.Find(name)
		if err != nil {
			// With nothing to know it by, it is more likely a misspelt amendment.
			if given.Name == "" && len(given.Strong)+len(given.Weak)+len(given.Processes) == 0 {
				if meant := suggest.NearestHarness(name, r); meant != "" {
					return nil, f.errorAt(key[:2], "%v", err).Try(`did you mean %q? for a new harness, give a name = "..."`, meant)
				}
			}
			a.ID = name
		}
		if other := written[a.ID]; other != "" {
			return nil, f.errorAt(key[:2], "%s and %s are the same harness", other, name).Try("keep one table for it")
		}
		overlay(reflect.ValueOf(&a).Elem(), reflect.ValueOf(given), f, key[:2])
		adapters, written[a.ID] = append(adapters, a), name
	}
	next, err := r.With(adapters...)
	if bad := (*registry.FieldError)(nil); errors.As(err, &bad) {
		table := f.position([]string{"harness", written[bad.Adapter]}).Line
		return nil, fault.At(path, lineOf(text, table, bad.Text), "%w", bad)
	}
	return next, err
}

const maxAdapters = 1000

func tooManyAdapters(path string) error {
	return fault.At(path, 0, "more than the limit of %d harnesses", maxAdapters)
}

// overlay copies the fields that the file gives, and leaves the others.
func overlay(dst, src reflect.Value, f *tomlFile, prefix toml.Key) {
	for name, field := range fields(dst.Type()) {
		switch key := append(slices.Clip(prefix), name); {
		case !f.meta.IsDefined(key...):
		case field.Type.Kind() == reflect.Struct:
			overlay(dst.FieldByIndex(field.Index), src.FieldByIndex(field.Index), f, key)
		default:
			dst.FieldByIndex(field.Index).Set(src.FieldByIndex(field.Index))
		}
	}
}

// fields returns a struct's fields by their TOML keys.
func fields(t reflect.Type) map[string]reflect.StructField {
	byKey := map[string]reflect.StructField{}
	for i := range t.NumField() {
		if name, _, _ := strings.Cut(t.Field(i).Tag.Get("toml"), ","); name != "" && name != "-" {
			byKey[name] = t.Field(i)
		}
	}
	return byKey
}

// checkAdapterKeys refuses what the decoder would pass over in silence.
func checkAdapterKeys(f *tomlFile) error {
	known := map[reflect.Type]map[string]reflect.StructField{}
	for _, key := range f.meta.Keys() {
		t := reflect.TypeFor[adapterDocument]()
		for i, name := range key {
			if t.Kind() == reflect.Slice {
				t = t.Elem()
			}
			if t.Kind() == reflect.Map {
				t = t.Elem()
				continue
			}
			if t.Kind() != reflect.Struct {
				break // decoding will say that the type is wrong
			}
			if known[t] == nil {
				known[t] = fields(t)
			}
			field, ok := known[t][name]
			if !ok {
				err := f.unknownKey(key[:i+1], slices.Sorted(maps.Keys(known[t])))
				if i == 0 {
					err.Hint = `an adapter starts with [harness.NAME]; "agentid list --toml codex" prints one`
				}
				err.Line = lineOf(f.text, f.position(key[:min(i, 2)]).Line, name)
				return err
			}
			t = field.Type
		}
		if len(key) == 1 && f.meta.Type(key...) != "Hash" {
			return f.errorAt(key, "%s must be a table", key).Try("write [harness.NAME] on a line of its own")
		}
	}
	return nil
}
