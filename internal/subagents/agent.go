// Package subagents converts definitions of subagents, from Claude Code's
// Markdown or the ecc.agent-ir.v1 JSON, to each harness's own format.
//
// No two harnesses have the same tools, so a conversion can give an agent more
// power than its author did. powers.go finds each such case.
package subagents

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/textfile"
)

// An agent is one definition. Its front matter is kept whole and in order, so
// that a round trip through the IR loses nothing.
type agent struct {
	path  string
	id    string
	front *yaml.Node // a mapping
	body  string
}

func read(path string) (*agent, error) {
	text, err := textfile.ReadSource(path)
	if err != nil {
		return nil, err
	}
	parse := parseMarkdown
	if strings.EqualFold(filepath.Ext(path), ".json") {
		parse = parseIR
	}
	a, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	return a, a.check()
}

func (a *agent) check() error {
	for _, key := range []string{"name", "description"} {
		if strings.TrimSpace(a.text(key)) == "" {
			return a.errorAt(key, "the front matter needs a %s, as text", key)
		}
	}
	if a.id == "" || a.id != slug(a.id) {
		return fault.At(a.path, 0, "has no usable id").Try("name the file with lower-case letters, digits and dashes")
	}
	for _, key := range []string{"tools", "disallowedTools"} {
		if _, ok := splitTools(a.field(key)); !ok {
			return a.errorAt(key, "%s must be a list of names, or names with commas between, with every bracket closed", key)
		}
	}
	return nil
}

func (a *agent) errorAt(key, format string, args ...any) error {
	line := 0
	if value := a.field(key); value != nil {
		line = value.Line
	}
	return fault.At(a.path, line, format, args...)
}

func (a *agent) keys() (keys []string) {
	for pair := range slices.Chunk(a.front.Content, 2) {
		keys = append(keys, pair[0].Value)
	}
	return keys
}

// field returns a value of the front matter, or nil.
func (a *agent) field(key string) *yaml.Node {
	if i := slices.Index(a.keys(), key); i >= 0 {
		return a.front.Content[2*i+1]
	}
	return nil
}

func (a *agent) text(key string) string {
	if value := a.field(key); value != nil && value.ShortTag() != "!!null" {
		return value.Value
	}
	return ""
}

func (a *agent) set(key string, value *yaml.Node) {
	if old := a.field(key); old != nil {
		*old = *value
	} else {
		a.front.Content = append(a.front.Content, stringNode(key), value)
	}
}

// splitTools reads a list of tools, or a string of them. A comma or a space
// within brackets, as in Bash(git log --format=%h,%s), divides nothing.
func splitTools(value *yaml.Node) (tools []string, ok bool) {
	var text string
	switch {
	case value == nil || value.ShortTag() == "!!null":
	case value.Kind == yaml.ScalarNode:
		text = value.Value
	case value.Kind == yaml.SequenceNode:
		for _, item := range value.Content {
			if item.Kind != yaml.ScalarNode {
				return nil, false
			}
			if item.ShortTag() != "!!null" {
				text += item.Value + "," // YAML itself splits [Agent(a, b)] at the comma
			}
		}
	default:
		return nil, false
	}
	depth, start := 0, 0
	for i, r := range text + "," {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case depth == 0 && strings.ContainsRune(", \t\n", r):
			if i > start {
				tools = append(tools, text[start:i])
			}
			start = i + 1
		}
	}
	return tools, depth == 0
}

// slug makes a name into an id.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-'
	})
	return strings.Join(words, "-")
}
