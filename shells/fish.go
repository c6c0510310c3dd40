package shells

import "strings"

var fish = Dialect{
	name:     "fish",
	programs: []string{"fish"},
	// Without -g, a variable sourced inside a function would end with it.
	set: func(name, value string) string {
		return "set -gx " + name + " " + QuoteFish(forUnixShell(name, value))
	},
	unset: func(name string) string { return "set -e -g " + name + "; or true" },
}

// QuoteFish returns s as one word of fish.
func QuoteFish(s string) string {
	return "'" + strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), "'", `\'`) + "'"
}
