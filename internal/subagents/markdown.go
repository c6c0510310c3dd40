package subagents

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/textfile"
)

var errNoFrontMatter = errors.New("has no front matter between two lines of ---")

const (
	maxFrontMatter = 64 << 10
	maxDepth       = 32
)

func parseMarkdown(path, text string) (*agent, error) {
	front, body, err := splitFrontMatter(text)
	if err != nil {
		return nil, fault.In(path, err)
	}
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(front), &doc); err != nil {
		line := 0
		_, _ = fmt.Sscanf(err.Error(), "yaml: line %d", &line)
		cause := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), fmt.Sprintf("line %d: ", line))
		return nil, fault.At(path, line, "the front matter is not valid YAML: %s", cause).Try(`put quotes around any value that holds ": " or starts with a symbol`)
	}
	if len(doc.Content) != 1 || doc.Content[0].Kind != yaml.MappingNode {
		return nil, fault.At(path, 1, `the front matter must be lines of "key: value"`)
	}
	a := &agent{path: path, front: doc.Content[0], body: body}
	if keys := a.front.Content; len(keys) > 0 && strings.Contains(keys[0].HeadComment, edit.Generated) {
		keys[0].HeadComment = ""
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), ".agent")
	a.id = cmp.Or(slug(stem), slug(a.text("name")))
	return a, checkYAML(path, a.front, 0)
}

// splitFrontMatter returns the front matter with its opening line, so that YAML
// counts lines as the file does.
func splitFrontMatter(text string) (front, body string, err error) {
	opened, at := false, 0
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimRight(line, " \t\n"); {
		case at > maxFrontMatter:
			return "", "", errors.New("the front matter is larger than the limit of 64 KiB")
		case trimmed == "---" && opened:
			return text[:at], text[at+len(line):], nil
		case trimmed == "---":
			opened = true
		case trimmed != "" && !opened:
			return "", "", errNoFrontMatter
		}
		at += len(line)
	}
	if opened {
		return "", "", fault.At("", textfile.Line(text, strings.Index(text, "---")), "the front matter is never closed by a line of ---")
	}
	return "", "", errNoFrontMatter
}

// checkYAML refuses what JSON cannot hold, or readers disagree about.
func checkYAML(path string, n *yaml.Node, depth int) error {
	switch {
	case n.Kind == yaml.AliasNode:
		return fault.At(path, n.Line, "YAML aliases are not supported").Try("write the value out")
	case depth > maxDepth:
		return fault.At(path, n.Line, "nested deeper than the limit of %d", maxDepth)
	case n.Kind == yaml.MappingNode:
		seen := map[string]bool{}
		for pair := range slices.Chunk(n.Content, 2) {
			if pair[0].Kind != yaml.ScalarNode {
				return fault.At(path, pair[0].Line, "a key must be a word")
			}
			if seen[pair[0].Value] {
				return fault.At(path, pair[0].Line, "%s is given twice", pair[0].Value).Try("keep one of them")
			}
			seen[pair[0].Value] = true
		}
	}
	for _, child := range n.Content {
		if err := checkYAML(path, child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// markdown returns the agent as a file with front matter. comment may be empty.
func (a *agent) markdown(comment string) (string, error) {
	var b strings.Builder
	b.WriteString("---\n" + comment)
	e := yaml.NewEncoder(&b)
	e.SetIndent(2)
	if err := cmp.Or(e.Encode(a.front), e.Close()); err != nil {
		return "", fault.In(a.path, err)
	}
	return b.String() + "---\n" + a.body, nil
}

func stringNode(s string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	// Harnesses end the front matter at any line of dashes, even in a block.
	if strings.Contains(s, "\n") {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func listNode(items []string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.SequenceNode}
	for _, item := range items {
		n.Content = append(n.Content, stringNode(item))
	}
	return n
}

func mappingNode() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

// plainNode is a number, a boolean or null, as written.
func plainNode(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: s} }
