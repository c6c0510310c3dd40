package shells

import "strings"

var dotenv = Dialect{
	name:     "dotenv",
	set:      func(name, value string) string { return name + "=" + QuoteDotenv(value) },
	textOnly: true,
}

// QuoteDotenv returns s as the value of a line in a .env file. Readers of such
// files disagree most on escapes, so it uses them only where it must.
func QuoteDotenv(s string) string {
	if !strings.ContainsAny(s, "'\r") && !strings.HasSuffix(s, `\`) {
		return "'" + s + "'"
	}
	return `"` + EscapeDoubleQuoted(s) + `"`
}

// EscapeDoubleQuoted escapes what a POSIX shell would expand between double
// quotes.
func EscapeDoubleQuoted(s string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(s)
}
