package shells

import "strings"

var fish = Dialect{
	name:     "fish",
	programs: []string{"fish"},
	// Without -g, a variable sourced inside a function would end with it.
	set: func(name, value string) string {
		return "set -gx " + name + " " + QuoteFish(forUnixShell(name, value))
	},
	// Erasing a universal variable would take it from all the user's shells, for
	// good. The most that can be done is to hide it behind an empty one.
	unset: func(name string) string {
		return "set -e -g " + name + "; if set -qUx " + name + "; set -gx " + name + "; end"
	},
}

// QuoteFish returns s as one word of fish.
func QuoteFish(s string) string {
	return "'" + strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), "'", `\'`) + "'"
}
