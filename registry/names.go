package registry

import (
	"errors"
	"fmt"
	"strings"
)

// ErrUnknown is wrapped by the error for a name that is no harness's.
var ErrUnknown = errors.New("unknown harness")

// Find returns a copy of the adapter with this ID or alias, in any letter case.
func (r *Registry) Find(name string) (Adapter, error) {
	if a := r.named(name); a != nil {
		return a.clone(), nil
	}
	return Adapter{}, fmt.Errorf("%w %q", ErrUnknown, name)
}

// fold makes the spellings of one name equal.
func fold(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

func (r *Registry) named(name string) *Adapter {
	if name == "" {
		return nil
	}
	for i := range r.adapters {
		if r.adapters[i].ID == name {
			return &r.adapters[i]
		}
	}
	name = fold(name)
	if a, n := r.longestPrefix(name); n == len(name) {
		return a
	}
	return nil
}

// longestPrefix returns the adapter with the longest name that starts a folded
// text and ends at a separator, and that name's length.
func (r *Registry) longestPrefix(text string) (found *Adapter, length int) {
	for i := range r.adapters {
		a := &r.adapters[i]
		if len(a.ID) > length && startsWithName(text, a.ID) {
			found, length = a, len(a.ID)
		}
		for _, alias := range a.Aliases {
			if len(alias) > length && startsWithName(text, alias) {
				found, length = a, len(alias)
			}
		}
	}
	return found, length
}

func startsWithName(text, name string) bool {
	n := len(name)
	if len(text) < n {
		return false
	}
	for i := range n {
		if c := name[i]; text[i] != c && (c != '_' || text[i] != '-') {
			return false
		}
	}
	return len(text) == n || text[n] == '-' || text[n] == '@' || text[n] == '/' || text[n] == '.' || text[n] == ' '
}

// parseDeclaration reads a value of AI_AGENT such as "codex@1.2.3" or
// "claude-code_2-1-358_agent". The adapter is nil if it names no known harness.
func (r *Registry) parseDeclaration(value string) (a *Adapter, version string) {
	value = strings.ToLower(strings.TrimSpace(value))
	a, n := r.longestPrefix(fold(value))
	if a == nil || n == len(value) {
		return a, ""
	}
	version, _, _ = strings.Cut(strings.TrimPrefix(value[n+1:], "v"), "_")
	if version == "" || version[0] < '0' || version[0] > '9' {
		return a, ""
	}
	if strings.Trim(version, "0123456789-") == "" {
		version = strings.ReplaceAll(version, "-", ".")
	}
	return a, version
}
