package startup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

// A check is how a shell decides, with no process, whether an agent may be
// driving. It holds wherever detection would find one by a variable or a file.
type check struct {
	// rules are the adapters' conditions, of which one must hold. They have no
	// ancestors, and their patterns are plain text to look for.
	rules []registry.Condition

	clues   clues    // a cheaper test, which holds whenever the check does
	names   []string // those that count in AGENT and AGENTS_HARNESS, in lower case
	markers []string // the variables that tell one harness or session from another
}

// Sees reports whether a shell can tell that a harness is driving it.
func Sees(a registry.Adapter) bool { return len(newCheck([]registry.Adapter{a}).rules) > 0 }

func newCheck(adapters []registry.Adapter) (c check) {
	c.clues.variables = []string{envvar.AIAgent, envvar.Harness, envvar.Agent}
	for _, a := range adapters {
		for _, condition := range slices.Concat(a.Strong, a.Weak) {
			c.addRule(visible(condition, true))
			c.addMarkers(condition)
		}
		for _, name := range append([]string{a.ID}, a.Aliases...) {
			c.names = append(c.names, strings.ReplaceAll(strings.ToLower(name), "_", "-"))
		}
		c.markers = append(append(c.markers, a.SessionVars...), a.Model.Live...)
	}
	c.markers = slices.DeleteFunc(c.markers, func(name string) bool {
		return shells.CheckName(name) != nil || name == envvar.AIAgent || name == envvar.Agent
	})
	for _, list := range []*[]string{&c.names, &c.markers, &c.clues.variables, &c.clues.files} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return c
}

// addRule adds a rule, less any way in which it holds with no variable or file,
// as it would for any person's script that has no terminal.
func (c *check) addRule(rule registry.Condition) {
	if rule.Type == registry.AnyOf {
		for _, alternative := range rule.Conditions {
			c.addRule(alternative)
		}
		return
	}
	found := c.clues.add(rule)
	if !found {
		return
	}
	if rule.Holds(&registry.Host{Lookup: func(string) (string, bool) { return "", false }, NoTerminal: true}) {
		needed := registry.Condition{Type: registry.AnyOf}
		for leaf := range rule.Variables() {
			needed.Conditions = append(needed.Conditions, *leaf)
		}
		rule = registry.Condition{Type: registry.AllOf, Conditions: []registry.Condition{needed, rule}}
	}
	c.rules = append(c.rules, rule)
}

// addMarkers adds the variables that are the harness's own. One that counts only
// with some value and beside others, such as PAGER, is the user's to change.
func (c *check) addMarkers(condition registry.Condition) {
	for leaf := range condition.Variables() {
		if leaf.Type == registry.EnvTrue || leaf.Type == registry.EnvSet || condition.Type == registry.EnvValue {
			c.markers = append(c.markers, leaf.Name)
		}
	}
}

// visible returns a condition as far as a shell can test it. What it cannot test
// is taken to hold when there is no terminal. Under a "not", where forAgent is
// false, it is taken never to hold.
func visible(c registry.Condition, forAgent bool) registry.Condition {
	guess := registry.Condition{Type: registry.AnyOf}
	if forAgent {
		guess.Type = registry.NoTTY
	}
	switch c.Type {
	case registry.AllOf, registry.AnyOf, registry.Not:
		parts := make([]registry.Condition, len(c.Conditions))
		for i, part := range c.Conditions {
			parts[i] = visible(part, forAgent != (c.Type == registry.Not))
		}
		return registry.Condition{Type: c.Type, Conditions: parts}
	case registry.NoTTY, registry.FileExists:
		return c
	}
	if c.Type == registry.Ancestor || shells.CheckName(c.Name) != nil {
		return guess
	}
	if c.Type != registry.EnvMatches {
		return c
	}

	text, whole := regexp.MustCompile(c.Pattern).LiteralPrefix() // the registry has validated it
	whole = whole && !strings.HasPrefix(c.Pattern, "^")
	c.Pattern = text
	switch {
	case text != "" && (whole || forAgent):
		return c
	case forAgent:
		return registry.Condition{Type: registry.AllOf, Conditions: []registry.Condition{{Type: registry.EnvSet, Name: c.Name}, guess}}
	}
	return guess
}
