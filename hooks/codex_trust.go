package hooks

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/BurntSushi/toml"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/jsonc"
	"github.com/agentid/agentid/internal/paths"
)

// Codex skips a hook, in silence, until the user trusts it. That is their step,
// so this file only reads the record of it.
const codexTrustStep = `start codex and approve agentid's two hooks at "Hooks need review" (or with /hooks)`

// codexIdentity is what Codex hashes: the entry with its defaults filled in, as
// compact JSON with sorted keys.
type codexIdentity struct {
	Event   string         `json:"event_name"`
	Hooks   []codexHandler `json:"hooks"`
	Matcher string         `json:"matcher,omitempty"`
}

type codexHandler struct {
	ContextLimit  *int   `json:"additionalContextLimit,omitempty"`
	Async         bool   `json:"async"`
	Command       string `json:"command"`
	StatusMessage string `json:"statusMessage,omitempty"`
	Timeout       int    `json:"timeout"`
	Type          string `json:"type"`
}

type codexConfig struct {
	Hooks struct {
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool  `toml:"enabled"`
		} `toml:"state"`
	} `toml:"hooks"`
}

// A codexHook is one of our handlers, as Codex knows it.
type codexHook struct {
	position string // EVENT:GROUP:HANDLER
	hash     string
	last     bool // no other hook of its event comes after it
}

func codexOurs(t *target) (ours []codexHook) {
	d, err := edit.Read(codexHooks(t))
	if err != nil {
		return nil
	}
	root, _ := d.JSON()
	for event, name := range map[string]string{"SessionStart": "session_start", "PreToolUse": "pre_tool_use"} {
		groups := jsonc.Items(jsonc.Member(root, "hooks", event))
		for i, g := range groups {
			handlers := jsonc.Items(jsonc.Member(g.Value, "hooks"))
			for j, item := range handlers {
				h := codexHandler{Timeout: 600}
				if json.Unmarshal([]byte(d.Text[item.Value.StartOffset:item.Value.EndOffset]), &h) != nil || !t.isOurs(h.Command) {
					continue
				}
				var text bytes.Buffer
				e := json.NewEncoder(&text)
				e.SetEscapeHTML(false)
				_ = e.Encode(codexIdentity{name, []codexHandler{h}, jsonc.String(jsonc.Member(g.Value, "matcher"))})
				ours = append(ours, codexHook{
					position: name + ":" + strconv.Itoa(i) + ":" + strconv.Itoa(j),
					hash:     fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes()))),
					last:     i == len(groups)-1 && j == len(handlers)-1,
				})
			}
		}
	}
	return ours
}

func codexTrust(t *target) []Problem {
	var config codexConfig
	d, err := edit.Read(t.path("{config}/config.toml"))
	if err != nil {
		return []Problem{problemOf(err)}
	}
	if err := toml.Unmarshal([]byte(d.Text), &config); err != nil {
		return []Problem{problemOf(fault.At(d.Path, 0, "not valid TOML"))}
	}
	// Codex resolves the links in CODEX_HOME, but not in the default.
	file := codexHooks(t)
	dir, _ := paths.Resolve(filepath.Dir(file))
	for _, hook := range codexOurs(t) {
		trusted := slices.ContainsFunc([]string{file, filepath.Join(dir, filepath.Base(file))}, func(file string) bool {
			state := config.Hooks.State[file+":"+hook.position]
			return state.TrustedHash == hook.hash && (state.Enabled == nil || *state.Enabled)
		})
		if !trusted {
			return []Problem{toDo("Codex does not trust the hooks yet: commands are stamped, but no context is delivered", codexTrustStep)}
		}
	}
	return nil
}

func codexShifts(t *target) []string {
	if slices.ContainsFunc(codexOurs(t), func(h codexHook) bool { return !h.last }) {
		return []string{"start codex and approve your own hooks again: it keys trust by position, and those after agentid's have moved"}
	}
	return nil
}
