package startup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

// clues are what every bash script looks at before it reads any further. Each
// rule of the check needs one of them, and a person's shell seldom has any.
type clues struct {
	variables []string // any that is not empty
	values    []value
	files     []string
}

// A value is a text that some variables contain, once each is put between colons.
type value struct {
	names []string
	text  string
}

// add adds clues of which a condition needs one, and reports whether it has any.
func (c *clues) add(condition registry.Condition) (found bool) {
	switch condition.Type {
	case registry.EnvSet, registry.EnvTrue:
		c.variables = append(c.variables, condition.Name)
	case registry.FileExists:
		c.files = append(c.files, condition.Path)
	case registry.EnvValue:
		c.values = append(c.values, value{[]string{condition.Name}, ":" + condition.Value + ":"})
	case registry.EnvMatches:
		c.values = append(c.values, value{[]string{condition.Name}, condition.Pattern})
	case registry.AnyOf:
		for _, part := range condition.Conditions {
			found = c.add(part) || found
		}
		return found
	case registry.AllOf:
		return c.addValues(condition.Conditions) || slices.ContainsFunc(condition.Conditions, c.add)
	default:
		return false
	}
	return true
}

// addValues makes one clue of all the values that some conditions ask for. Alone,
// each may be common, as TERM_PROGRAM=zed is.
func (c *clues) addValues(conditions []registry.Condition) bool {
	var names, texts []string
	for _, part := range conditions {
		if part.Type == registry.EnvValue {
			names, texts = append(names, part.Name), append(texts, part.Value)
		}
	}
	if len(names) > 0 {
		c.values = append(c.values, value{names, ":" + strings.Join(texts, ":") + ":"})
	}
	return len(names) > 0
}

// variablesWord returns a word that is empty unless one of the variables is not.
// Each name goes between open and end.
func (c *clues) variablesWord(open, end string) string {
	return wrap(each(c.variables, open, end), "", "\\\n")
}

// valuesCase returns the start of a case statement, up to the end of a pattern
// that matches if one of the values is there.
func (c *clues) valuesCase(open, end string) string {
	words, patterns := []string{}, []string{"''"} // which the colons keep from matching
	for _, v := range c.values {
		words = append(words, each(v.names, open, end)...)
		if pattern := "*" + shells.QuotePOSIX(v.text) + "*"; !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
	}
	return ":" + wrap(words, ":", ":\\\n") + ": in\n" + wrap(patterns, "|", "|\\\n")
}

// noFiles returns a command that succeeds if none of the files exists.
func (c *clues) noFiles(open, end string) string {
	tests := each(apply(c.files, shells.QuotePOSIX), open+" ! -e ", " "+end)
	return cmp.Or(strings.Join(tests, " && "), open+" none "+end)
}
