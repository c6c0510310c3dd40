package subagents

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/agentid/agentid/internal/fault"
)

// IR is the name of the harness-neutral format. The others are named by adapters.
const IR = "ir"

// A format is one harness's way of defining a subagent.
type format struct {
	extension string
	lossless  bool              // it holds everything, so nothing is translated
	tools     map[string]string // its names for Claude Code's tools; nil if it has no list
	mcp       string            // how it spells a server and a tool
	denies    bool              // it lists what is denied, not what is allowed
	maxTurns  string            // its key for that limit
	templated bool              // it takes ${word} in the body for a variable
	write     func(c *conversion) (string, error)
}

// formatNamed builds the table on demand: as a variable it would cost every run
// of agentid.
func formatNamed(name string) *format {
	return map[string]*format{
		IR:       {extension: ".json", lossless: true, write: func(c *conversion) (string, error) { return c.ir() }},
		"claude": {extension: ".md", lossless: true, write: func(c *conversion) (string, error) { return c.markdown(c.comment) }},
		"codex":  {extension: ".toml", write: writeCodex},
		"cursor": {extension: ".md", write: writeCursor},
		"gemini": {
			extension: ".md", mcp: "mcp_%s_%s", maxTurns: "max_turns", templated: true, write: writeListed,
			tools: map[string]string{
				"Bash": "run_shell_command", "Read": "read_file", "Write": "write_file", "Edit": "replace",
				"Glob": "glob list_directory", "Grep": "grep_search", "WebFetch": "web_fetch", "WebSearch": "google_web_search",
				"Skill": "activate_skill", "TodoWrite": "write_todos",
			},
		},
		"qwen": {
			extension: ".md", mcp: "mcp__%s__%s", maxTurns: "maxTurns", templated: true, write: writeQwen,
			tools: map[string]string{
				"Bash": "run_shell_command", "Read": "read_file", "Write": "write_file", "Edit": "edit",
				"Glob": "glob", "Grep": "grep_search", "WebFetch": "web_fetch", "WebSearch": "web_search",
				"Agent": "agent", "Skill": "skill", "TodoWrite": "todo_write",
			},
		},
		"copilot": {
			extension: ".agent.md", mcp: "%s/%s", write: writeCopilot,
			tools: map[string]string{
				"Bash": "execute", "Read": "read", "Write": "edit", "Edit": "edit", "Glob": "search", "Grep": "search",
				"WebFetch": "web", "WebSearch": "web", "Agent": "agent", "Skill": "skill", "TodoWrite": "todo",
			},
		},
		"opencode": {
			extension: ".md", mcp: "%s_%s", denies: true, maxTurns: "steps", write: writeOpenCode,
			tools: map[string]string{
				"Bash": "bash", "Read": "read", "Write": "edit", "Edit": "edit", "Glob": "glob list", "Grep": "grep",
				"WebFetch": "webfetch", "WebSearch": "websearch codesearch", "Agent": "task", "Skill": "skill", "TodoWrite": "todowrite",
			},
		},
	}[name]
}

// A conversion is one agent on its way to one format.
type conversion struct {
	*agent
	grant
	format  *format
	comment string // a line that marks the file as generated, or empty
}

// target starts the converted agent with what every format has.
func (c *conversion) target(named bool) *agent {
	t := &agent{path: c.path, front: mappingNode(), body: c.body}
	if named {
		t.set("name", stringNode(cmp.Or(slug(c.text("name")), c.id)))
	}
	t.set("description", stringNode(strings.TrimSpace(c.text("description"))))
	if turns := c.text("maxTurns"); turns != "" && c.format.maxTurns != "" {
		t.set(c.format.maxTurns, plainNode(turns))
	}
	if c.format.templated && strings.Contains(c.body, "${") {
		if t.body = regexp.MustCompile(`\$\{(\w+)\}`).ReplaceAllString(c.body, `$$\{$1}`); t.body != c.body {
			c.note(`each ${word} in the body becomes $\{word}, or the agent would fail to start`)
		}
	}
	return t
}

func writeListed(c *conversion) (string, error) {
	t := c.target(true)
	if !c.all {
		t.set("tools", listNode(c.tools)) // even if empty: no list would mean every tool
	}
	return t.markdown(c.comment)
}

func writeQwen(c *conversion) (string, error) {
	if len(c.tools) == 0 {
		c.tools = []string{"none"} // it takes an empty list for no list
	}
	return writeListed(c)
}

func writeCopilot(c *conversion) (string, error) {
	if utf8.RuneCountInString(c.body) > 30000 {
		return "", fault.At(c.path, 0, "the body is longer than Copilot's limit of 30,000 characters")
	}
	return writeListed(c)
}

// writeOpenCode writes only denials: an "allow" would override the user's own
// "ask" or "deny".
func writeOpenCode(c *conversion) (string, error) {
	t := c.target(false)
	t.set("mode", stringNode("subagent"))
	permission := agent{front: mappingNode()}
	for _, tool := range append(strings.Fields(strings.Join(slices.Sorted(maps.Values(c.format.tools)), " ")), c.deniedMCP...) {
		if !slices.Contains(c.tools, tool) {
			permission.set(tool, stringNode("deny"))
		}
	}
	if len(permission.keys()) > 0 {
		t.set("permission", permission.front)
	}
	return t.markdown(c.comment)
}

func writeCursor(c *conversion) (string, error) {
	t := c.target(true)
	if c.readOnly {
		t.set("readonly", plainNode("true"))
	}
	return t.markdown(c.comment)
}

func writeCodex(c *conversion) (string, error) {
	if strings.TrimSpace(c.body) == "" {
		return "", fault.At(c.path, 0, "the body is empty, and Codex ignores an agent with no instructions")
	}
	t := c.target(true)
	doc := struct {
		Name         string `toml:"name"`
		Description  string `toml:"description"`
		Sandbox      string `toml:"sandbox_mode,omitempty"`
		Instructions string `toml:"developer_instructions"`
	}{Name: t.text("name"), Description: t.text("description"), Instructions: c.body}
	if c.readOnly {
		doc.Sandbox = "read-only"
		c.note("it asks for a read-only sandbox, which Codex may not enforce")
	}
	data, err := toml.Marshal(doc)
	return c.comment + string(data), fault.In(c.path, err)
}
