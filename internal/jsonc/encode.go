package jsonc

import (
	"encoding/json"
	"strings"
)

// Encode returns a value as JSON, with "&&" and ">" left readable, and with no
// line end after it. It is compact if indent is empty.
func Encode(value any, indent string) (string, error) {
	var b strings.Builder
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	e.SetIndent("", indent)
	err := e.Encode(value)
	return strings.TrimSuffix(b.String(), "\n"), err
}
