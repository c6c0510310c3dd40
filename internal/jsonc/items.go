package jsonc

// Items is [All] as a slice, for a text that is known to be small.
func Items(v *Value) (items []Item) {
	for _, item := range All(v) {
		items = append(items, item)
	}
	return items
}
