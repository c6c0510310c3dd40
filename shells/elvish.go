package shells

import "strings"

var elvish = Dialect{
	name:     "elvish",
	programs: []string{"elvish"},
	set:      func(name, value string) string { return "set-env " + name + " " + quoteElvish(value) },
	unset:    func(name string) string { return "unset-env " + name },
}

// quoteElvish uses double quotes, since single ones cannot hold invalid UTF-8.
func quoteElvish(s string) string {
	const hex = "0123456789abcdef"
	var b strings.Builder
	for _, c := range []byte(s) {
		switch {
		case c == '\\' || c == '"':
			b.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			b.Write([]byte{'\\', 'x', hex[c>>4], hex[c&15]})
		default:
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}
