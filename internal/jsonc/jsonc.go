// Package jsonc parses JSON as people write it, with comments and trailing
// commas, into values that know their place in the text.
package jsonc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/textfile"
)

// Value is a JSON value with its offsets.
type Value = hujson.Value

// maxDepth keeps the parser, which recurses, within its stack.
const maxDepth = 256

// Parse parses the text of the file at path. Its errors quote no value.
func Parse(path, text string) (*Value, error) {
	if at := tooDeep(text); at >= 0 {
		return nil, fault.At(path, textfile.Line(text, at), "nested deeper than the limit of %d", maxDepth)
	}
	// hujson wants a newline even after a final comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err == nil {
		return &root, nil
	}
	var line int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line)
	cause, _, _ := strings.Cut(errors.Unwrap(err).Error(), "literal: ")
	if strings.HasSuffix(cause, "invalid ") {
		cause += "string, number or word"
	}
	return nil, fault.At(path, min(line, textfile.Line(text, len(text)-1)), "not valid JSON: %s", cause).Try("fix that line, then try again")
}

// tooDeep returns the offset at which text nests too deeply, or -1.
func tooDeep(text string) int {
	for i, depth := 0, 0; i < len(text); i++ {
		skipPast := func(end string) {
			if n := strings.Index(text[i+2:], end); n >= 0 {
				i += 1 + n + len(end)
			} else {
				i = len(text)
			}
		}
		switch c := text[i]; {
		case c == '[' || c == '{':
			if depth++; depth > maxDepth {
				return i
			}
		case c == ']' || c == '}':
			depth--
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case strings.HasPrefix(text[i:], "//"):
			skipPast("\n")
		case strings.HasPrefix(text[i:], "/*"):
			skipPast("*/")
		}
	}
	return -1
}

// An Item is a member of an object or an element of an array.
type Item struct {
	Key   string // empty for an element
	First *Value // where it starts: its key, or for an element its value
	Value *Value
}

// Items returns what an object or an array holds.
func Items(v *Value) (items []Item) {
	if v == nil {
		return nil
	}
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			m := &container.Members[i]
			items = append(items, Item{String(&m.Name), &m.Name, &m.Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, Item{"", &container.Elements[i], &container.Elements[i]})
		}
	}
	return items
}

// Member returns the value at a path of keys, or nil. Of two equal keys the
// last counts, as it does in JavaScript.
func Member(v *Value, keys ...string) *Value {
	for _, key := range keys {
		if Kind(v) != '{' {
			return nil
		}
		items := Items(v)
		v = nil
		for _, item := range items {
			if item.Key == key {
				v = item.Value
			}
		}
	}
	return v
}

// Kind returns the first character of v's kind of value, one of {["0tfn, or 0
// if v is nil.
func Kind(v *Value) byte {
	if v == nil {
		return 0
	}
	return byte(v.Value.Kind())
}

// String returns the text of a string, or "" for any other value.
func String(v *Value) string {
	if Kind(v) != '"' {
		return ""
	}
	return v.Value.(hujson.Literal).String()
}
