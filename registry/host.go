package registry

// Lookup reads an environment variable, as os.LookupEnv does.
type Lookup func(name string) (value string, ok bool)

// Get returns the first value that is not empty among the variables.
func (lookup Lookup) Get(names ...string) string {
	for _, name := range names {
		if value, _ := lookup(name); value != "" {
			return value
		}
	}
	return ""
}

// A Host is what detection may know about a process. Only Lookup is required,
// and the zero value of each other field errs towards "a person".
type Host struct {
	Lookup Lookup

	// NoTerminal is set if none of the three standard streams is a terminal.
	// Standard output alone says nothing: under eval "$(...)" it never is one.
	NoTerminal bool

	Ancestry Ancestry

	// Exists reports whether a file exists.
	Exists func(path string) bool

	// Force makes detection disregard a pinned AGENTS_HARNESS.
	Force bool
}
