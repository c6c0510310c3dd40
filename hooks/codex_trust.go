package hooks

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/jsonc"
	"github.com/agentid/agentid/internal/paths"
	"github.com/agentid/agentid/internal/textfile"
)

// Codex skips a hook, in silence, until the user trusts it. That is their step,
// so this file only reads the record of it.

// A codexHook is one of agentid's handlers, as Codex knows it.
type codexHook struct {
	event    string
	position string // EVENT:GROUP:HANDLER
	hash     string
	last     bool // no other hook of its event comes after it
}

func (h *codexHooks) ours(t *target) (ours []codexHook) {
	for _, event := range []struct {
		name, key string
		groups    []codexGroup
	}{
		{codexStart, "session_start", h.SessionStart},
		{codexPrompt, "user_prompt_submit", h.UserPromptSubmit},
		{"PreToolUse", "pre_tool_use", h.PreToolUse},
	} {
		for i, group := range event.groups {
			for j, handler := range group.Hooks {
				if t.isOurs(handler.Command) {
					ours = append(ours, codexHook{
						event:    event.name,
						position: fmt.Sprintf("%s:%d:%d", event.key, i, j),
						hash:     codexHash(event.key, group.Matcher, handler),
						last:     i == len(event.groups)-1 && j == len(group.Hooks)-1,
					})
				}
			}
		}
	}
	return ours
}

// codexHash hashes an entry with its defaults filled in, as compact JSON with
// sorted keys.
func codexHash(event, matcher string, h codexHandler) string {
	h.Timeout = cmp.Or(h.Timeout, 600)
	text, _ := jsonc.Encode(struct { // plain structs always encode
		Event   string         `json:"event_name"`
		Hooks   []codexHandler `json:"hooks"`
		Matcher string         `json:"matcher,omitempty"`
	}{event, []codexHandler{h}, matcher}, "")
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))
}

// codexOurs returns agentid's handlers in each of the two files.
func codexOurs(t *target, config *codexConfig) map[string][]codexHook {
	var file struct{ Hooks codexHooks }
	if d, err := edit.Read(codexHooksFile(t)); err == nil && len(d.Text) <= textfile.MaxSource {
		_ = json.Unmarshal([]byte(d.Text), &file) // Codex too finds no hooks in a broken file
	}
	return map[string][]codexHook{codexHooksFile(t): file.Hooks.ours(t), codexConfigFile(t): config.Hooks.ours(t)}
}

func checkCodexTrust(t *target, config *codexConfig) []Problem {
	if d, err := edit.Read(codexHooksFile(t)); err == nil && len(d.Text) > textfile.MaxSource {
		return []Problem{problemOf(fault.At(d.Path, 0, "larger than the limit of 1 MiB"))}
	}
	for file, hooks := range codexOurs(t, config) {
		// Codex resolves the links in CODEX_HOME, but not in the default.
		dir, _ := paths.Resolve(filepath.Dir(file))
		for _, hook := range hooks {
			trusted := slices.ContainsFunc([]string{file, filepath.Join(dir, filepath.Base(file))}, func(file string) bool {
				state := config.Hooks.State[file+":"+hook.position]
				return state.TrustedHash == hook.hash && (state.Enabled == nil || *state.Enabled)
			})
			if !trusted {
				return []Problem{toDo("Codex does not trust the hooks yet, so no context is delivered",
					`start codex and approve agentid's two hooks at "Hooks need review" (or with /hooks)`).losesContext()}
			}
		}
	}
	return nil
}

func codexShifts(t *target) []string {
	config, _ := readCodexConfig(t) // a broken file has no hooks to shift
	for _, hooks := range codexOurs(t, &config) {
		if slices.ContainsFunc(hooks, func(h codexHook) bool { return !h.last }) {
			return []string{"start codex and approve your own hooks again: it keys trust by position, and those after agentid's have moved"}
		}
	}
	return nil
}
