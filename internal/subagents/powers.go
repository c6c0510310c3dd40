package subagents

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// allTools are Claude Code's tools that have a counterpart somewhere. Gaining
// one of the first five is gaining shell, write or web access.
var allTools = [...]string{"Bash", "Write", "Edit", "WebFetch", "WebSearch", "Read", "Grep", "Glob", "Agent", "Skill", "TodoWrite"}

func dangerous(tool string) bool { return slices.Contains(allTools[:5], tool) }

// A grant is the tools that a harness is to give an agent, and how that differs
// from what its author gave it.
type grant struct {
	all       bool     // no list: it inherits every tool
	tools     []string // in the harness's own names
	deniedMCP []string // likewise
	readOnly  bool     // it was given no way to write

	wider []string // refused unless the user allows it
	notes []string
}

func (g *grant) widen(format string, args ...any) {
	g.wider = append(g.wider, fmt.Sprintf(format, args...))
}
func (g *grant) note(format string, args ...any) {
	g.notes = append(g.notes, fmt.Sprintf(format, args...))
}

// splitScope reads a tool such as "Bash(git diff:*)".
func splitScope(entry string) (tool string, scoped bool) {
	tool, scope, scoped := strings.Cut(entry, "(")
	switch tool {
	case "Task":
		tool = "Agent"
	case "MultiEdit":
		tool = "Edit"
	}
	return tool, scoped && scope != "*)"
}

// grantFor works out an agent's tools in a format.
func grantFor(a *agent, f *format) (g grant) {
	listed, _ := splitTools(a.field("tools"))
	denied, _ := splitTools(a.field("disallowedTools"))
	inherits := a.field("tools") == nil || slices.Contains(listed, "*")
	if inherits {
		listed = allTools[:]
	}

	has := map[string]bool{} // true if without a scope
	for _, entry := range listed {
		tool, scoped := splitScope(entry)
		has[tool] = has[tool] || !scoped
	}
	for _, entry := range denied {
		if tool, scoped := splitScope(entry); !scoped {
			maps.DeleteFunc(has, func(name string, _ bool) bool { return covers(tool, name) })
		}
	}
	for _, entry := range listed {
		if tool, scoped := splitScope(entry); scoped && !has[tool] && holds(has, tool) {
			g.widen("%s would lose its scope", entry)
		}
	}
	g.all = inherits && len(denied) == 0
	g.readOnly = !has["Bash"] && !holds(has, "Write") && !holds(has, "Edit")

	gets := g.translate(has, f)
	var gained, mild []string
	for _, tool := range allTools {
		switch {
		case holds(has, tool) || !gets[tool]:
		case dangerous(tool) && !has["Bash"]:
			gained = append(gained, tool)
		default:
			mild = append(mild, tool) // harmless, or within the reach of its shell
		}
	}
	why := "joins some tools"
	if f.tools == nil {
		why = "has no list of tools"
	}
	if len(gained) > 0 {
		g.widen("it would gain %s, since the format %s", strings.Join(gained, ", "), why)
	}
	if len(mild) > 0 {
		g.note("it gains %s, since the format %s", strings.Join(mild, ", "), why)
	}
	g.carryDenials(denied, gets, inherits, f)
	g.carryFields(a, f)
	return g
}

func holds(has map[string]bool, tool string) bool {
	_, ok := has[tool]
	return ok
}

// covers reports whether an entry, which may name a whole MCP server, means a tool.
func covers(entry, tool string) bool {
	server, name, isMCP := splitMCP(entry)
	return entry == tool || isMCP && name == "*" && strings.HasPrefix(tool, "mcp__"+server+"__")
}

func splitMCP(entry string) (server, tool string, ok bool) {
	rest, ok := strings.CutPrefix(entry, "mcp__")
	if server, tool, _ = strings.Cut(rest, "__"); tool == "" {
		tool = "*"
	}
	return server, tool, ok
}

// translate fills in g.tools, and returns the source tools that they amount to.
func (g *grant) translate(has map[string]bool, f *format) (gets map[string]bool) {
	gets = map[string]bool{}
	for _, tool := range slices.Sorted(maps.Keys(has)) {
		gets[tool] = true
		switch server, name, isMCP := splitMCP(tool); {
		case f.tools == nil:
		case isMCP:
			g.tools = append(g.tools, fmt.Sprintf(f.mcp, server, name))
		case f.tools[tool] != "":
			g.tools = append(g.tools, strings.Fields(f.tools[tool])...)
		default:
			if gets[tool] = false; !g.all {
				g.note("%s is dropped, having no counterpart", tool)
			}
		}
	}
	slices.Sort(g.tools)
	g.tools = slices.Compact(g.tools)
	for _, tool := range allTools {
		if f.tools == nil || slices.Contains(g.tools, f.tools[tool]) {
			gets[tool] = true
		}
	}
	return gets
}

// carryDenials checks that nothing in disallowedTools is given after all.
func (g *grant) carryDenials(denied []string, gets map[string]bool, inherits bool, f *format) {
	for _, entry := range denied {
		tool, _ := splitScope(entry)
		server, name, isMCP := splitMCP(tool)
		given := f.tools == nil
		for other, ok := range gets {
			given = given || ok && covers(other, tool)
		}
		if isMCP && f.denies {
			g.deniedMCP = append(g.deniedMCP, fmt.Sprintf(f.mcp, server, name))
		} else if given {
			g.widen("disallowedTools: %s cannot be carried", entry)
		}
	}
	switch {
	case g.all:
	case f.tools == nil || f.denies:
		g.note("it keeps the session's MCP tools")
	case inherits:
		g.note("it loses the session's MCP tools, since the format can only list what is allowed")
	}
}

// carryFields reports the front matter that the format has no place for.
func (g *grant) carryFields(a *agent, f *format) {
	for _, key := range a.keys() {
		switch value := a.text(key); {
		case key == "name", key == "description", key == "tools", key == "disallowedTools", key == "color",
			key == "model" && value == "inherit", key == "maxTurns" && f.maxTurns != "",
			value == "" && len(a.field(key).Content) == 0:
		case key == "model":
			g.note("model: %s is dropped, so it uses the session's", value)
		case key == "hooks", key == "isolation",
			key == "permissionMode" && !slices.Contains([]string{"default", "acceptEdits", "auto", "bypassPermissions"}, value),
			// A misspelt restriction is still meant as one.
			strings.Contains(strings.ToLower(key), "tool"), strings.Contains(strings.ToLower(key), "permission") && key != "permissionMode":
			g.widen("the restriction in %s cannot be carried", key)
		default:
			g.note("%s is dropped", key)
		}
	}
}
