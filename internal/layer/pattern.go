package layer

import (
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/shells"
)

// isPattern reports whether an entry of unset or keep has a *, which matches any text.
func isPattern(entry string) bool { return strings.Contains(entry, "*") }

// checkPattern returns an error unless the text is a name that may have * in it.
func checkPattern(pattern string) error {
	name := strings.ReplaceAll(pattern, "*", "_")
	if name == "" || shells.NameLength(name) != len(name) {
		return fault.New("bad pattern: it may have letters, digits, underscores and *").Try("write a name, or a pattern such as AWS_*")
	}
	return nil
}

// checkUnset returns an error unless the text may be an entry of unset.
func checkUnset(entry string) error {
	if isPattern(entry) {
		return checkPattern(entry)
	}
	return checkName(entry, false)
}

// A patternSet matches names against names and patterns. It files each pattern
// under the text at its two ends, so that a name meets only those that it may match.
type patternSet struct {
	names   map[string]bool
	middles map[ends][][]string // for each pattern, the texts between its stars
	lengths [][2]int            // those that the ends have
}

type ends struct{ head, tail string }

func newPatternSet(entries []string) *patternSet {
	s := &patternSet{names: map[string]bool{}, middles: map[ends][][]string{}}
	for _, entry := range entries {
		parts := strings.Split(envvar.Key(entry), "*")
		if len(parts) == 1 {
			s.names[parts[0]] = true
			continue
		}
		key := ends{parts[0], parts[len(parts)-1]}
		s.middles[key] = append(s.middles[key], parts[1:len(parts)-1])
		if length := [2]int{len(key.head), len(key.tail)}; !slices.Contains(s.lengths, length) {
			s.lengths = append(s.lengths, length)
		}
	}
	return s
}

// has reports whether the key of a variable matches.
func (s *patternSet) has(name string) bool {
	for _, length := range s.lengths {
		from, to := length[0], len(name)-length[1]
		if from > to {
			continue
		}
		for _, parts := range s.middles[ends{name[:from], name[to:]}] {
			if containsInOrder(name[from:to], parts) {
				return true
			}
		}
	}
	return s.names[name]
}

func containsInOrder(text string, parts []string) bool {
	for _, part := range parts {
		_, after, found := strings.Cut(text, part)
		if !found {
			return false
		}
		text = after
	}
	return true
}

// hide unsets names, and what matches a pattern unless it is kept.
func hide(env Environment, unset, keep []string) {
	var patterns []string
	for _, entry := range unset {
		if isPattern(entry) {
			patterns = append(patterns, entry)
		} else {
			env.Unset(entry)
		}
	}
	if len(patterns) > 0 {
		env.UnsetMatching(&Patterns{patterns, keep, newPatternSet(patterns), newPatternSet(keep)})
	}
}

// Patterns are those of one table's unset, with their exceptions.
type Patterns struct {
	Unset, Keep  []string
	hidden, kept *patternSet
}

// Match reports whether to unset a variable, given its envvar.Key.
func (p *Patterns) Match(name string) bool { return p.hidden.has(name) && !p.kept.has(name) }
