package shells

import "strings"

// Statements end in a semicolon because backticks join their lines.
var tcsh = Dialect{
	name:     "tcsh",
	programs: []string{"tcsh", "csh"},
	set:      func(name, value string) string { return "setenv " + name + " " + quoteTcsh(value) + ";" },
	unset:    func(name string) string { return "unsetenv " + name + ";" },
}

// quoteTcsh puts a backslash outside the quotes, where it means the same
// whether or not the user has set backslash_quote.
func quoteTcsh(s string) string {
	return "'" + strings.NewReplacer("'", `'\''`, `\`, `'\\'`, "!", `\!`, "\n", "\\\n").Replace(s) + "'"
}
