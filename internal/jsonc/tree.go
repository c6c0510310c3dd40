package jsonc

// Items is [All] as a slice, for a text that is known to be small.
func Items(v *Value) (items []Item) {
	for _, item := range All(v) {
		items = append(items, item)
	}
	return items
}

// Clone returns the value, which never changes.
func (v *Value) Clone() *Value { return v }

// Standardize has nothing to do, since Pack gives standard JSON.
func (v *Value) Standardize() {}

// Pack is [Standard] as bytes.
func (v *Value) Pack() []byte { return []byte(Standard(v)) }
