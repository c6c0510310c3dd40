package registry

import (
	"fmt"
	"slices"
)

// A Builder amends a registry many times over, at a cost that is in step with
// the amendments and not with the registry.
type Builder struct {
	groups [][]*Adapter        // the registry's own adapters, then those that each Add made
	named  map[string]*Adapter // by folded ID and alias
}

// Builder returns a builder that starts from the registry, which does not change.
func (r *Registry) Builder() *Builder {
	b := &Builder{groups: make([][]*Adapter, 1), named: make(map[string]*Adapter, 2*len(r.adapters))}
	all := slices.Clone(r.adapters)
	for i := range all {
		b.groups[0] = append(b.groups[0], &all[i])
		b.index(&all[i])
	}
	return b
}

// Find is [Registry.Find].
func (b *Builder) Find(name string) (Adapter, error) {
	if a := b.named[fold(name)]; a != nil {
		return a.clone(), nil
	}
	return Adapter{}, fmt.Errorf("%w %q", ErrUnknown, name)
}

// Add is [Registry.With]. If it fails, it adds none of the adapters.
func (b *Builder) Add(adapters ...Adapter) error {
	prepared := make([]Adapter, len(adapters))
	for i := range adapters {
		prepared[i] = adapters[i].clone()
		if err := prepared[i].prepare(); err != nil {
			return err
		}
	}
	if err := b.checkNames(prepared); err != nil {
		return err
	}
	// All the old aliases go first, since another of the adapters may take one over.
	var added, changed []*Adapter
	for i := range prepared {
		a := b.withID(prepared[i].ID)
		if a == nil {
			a = new(Adapter)
			added = append(added, a)
		}
		for _, alias := range a.Aliases {
			delete(b.named, fold(alias))
		}
		*a = prepared[i]
		changed = append(changed, a)
	}
	for _, a := range changed {
		b.index(a)
	}
	b.groups = append(b.groups, added)
	return nil
}

// Registry returns the registry as amended so far.
func (b *Builder) Registry() *Registry {
	groups := slices.Clone(b.groups)
	slices.Reverse(groups)
	order := slices.Concat(groups...)
	all := make([]Adapter, len(order))
	for i, a := range order {
		all[i] = *a
	}
	return &Registry{adapters: all}
}

func (b *Builder) index(a *Adapter) {
	for _, name := range a.everyName() {
		b.named[fold(name)] = a
	}
}

func (b *Builder) withID(id string) *Adapter {
	if a := b.named[fold(id)]; a != nil && a.ID == id {
		return a
	}
	return nil
}

func (a *Adapter) everyName() []string { return append([]string{a.ID}, a.Aliases...) }

// checkNames refuses a name that would mean two harnesses, and a fork of none.
func (b *Builder) checkNames(changed []Adapter) error {
	isChanged, owners := map[string]bool{}, map[string]*Adapter{}
	for i := range changed {
		isChanged[changed[i].ID] = true
	}
	for i := range changed {
		a := &changed[i]
		for _, name := range a.everyName() {
			other := owners[fold(name)]
			if old := b.named[fold(name)]; old != nil && !isChanged[old.ID] {
				other = old
			}
			if other != nil && other != a {
				return &FieldError{a.ID, name, fmt.Sprintf("the name %q would mean both %s and %s", name, a.ID, other.ID)}
			}
			owners[fold(name)] = a
		}
		for _, parent := range a.ForkOf {
			if !isChanged[parent] && b.withID(parent) == nil {
				return &FieldError{a.ID, parent, fmt.Sprintf("fork_of: no harness has the id %q", parent)}
			}
		}
	}
	return nil
}
