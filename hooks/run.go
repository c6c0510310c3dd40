package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/internal/textfile"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/shells"
)

// MaxInput is the size of the largest hook input. Gemini CLI sends the whole
// conversation.
const MaxInput = 64 << 20

// A Call is one run of a hook. Its functions are called only if they are needed,
// and any of them may be nil.
type Call struct {
	Input  io.Reader // the harness's payload
	Lookup registry.Lookup

	// Program returns the path of agentid.
	Program func() string

	// Ancestry returns the hook's parent processes.
	Ancestry func() registry.Ancestry

	// Context returns the instructions for a session in a folder, or for ""
	// in the current one. The harness takes no more than limit characters,
	// unless that is 0.
	Context func(dir string, limit int) string

	// Changes returns what a command needs changed in the hook's environment.
	Changes func(Command) []shells.Change
}

// A Command is one that a harness is about to run.
type Command struct {
	Dir     string   // or "" for the current folder
	Model   string   // as a plugin reports it
	Markers []string // "NAME=value" for those that the command will have, and the hook has not
}

// Run does the work of a harness's hook, and returns what to print.
//
// The harness comes from the argument and the ids from the input, never from
// the environment, which under nesting holds the outer harness's. A caller must
// print nothing else and exit 0 even on an error: a failing hook can block the
// agent's command.
func Run(harness registry.Adapter, c Call) (string, error) {
	r := routeFor(harness.ID)
	if r.run == nil {
		return "", fmt.Errorf("%s has no hook of its own", harness.ID)
	}
	payload, err := readInput(c.Input)
	if err != nil {
		return "", err
	}
	return r.run(&call{c, harness, payload, r.contextLimit})
}

// readInput keeps one copy of the payload, however large: memory that is
// allocated but never touched costs nothing.
func readInput(r io.Reader) ([]byte, error) {
	var buf []byte
	for _, size := range []int{4 << 10, 1 << 20, MaxInput + 1} {
		larger := make([]byte, size)
		n, err := io.ReadFull(r, larger[copy(larger, buf):])
		buf = larger[:len(buf)+n]
		if err == nil {
			continue
		}
		// Cursor on Windows starts with a byte-order mark.
		buf = bytes.TrimSpace(bytes.TrimPrefix(buf, []byte(textfile.BOM)))
		if !bytes.HasPrefix(buf, []byte("{")) || !bytes.HasSuffix(buf, []byte("}")) {
			return nil, errors.New("the hook's input is not a JSON object")
		}
		return buf, nil
	}
	return nil, errors.New("the hook's input is larger than the limit of 64 MiB")
}

type call struct {
	Call
	adapter      registry.Adapter
	payload      []byte
	contextLimit int
}

// text returns the first string that is not empty at some paths of the payload.
func (c *call) text(paths ...string) string {
	for _, path := range paths {
		if value := gjson.GetBytes(c.payload, path).Str; value != "" {
			return value
		}
	}
	return ""
}

func (c *call) has(path string) bool { return gjson.GetBytes(c.payload, path).Exists() }

// processKey identifies a session by the harness's own process, for a harness
// that gives no session id to what needs one.
func (c *call) processKey() string {
	if c.Ancestry == nil {
		return ""
	}
	for _, p := range c.Ancestry().Processes {
		if p.Is(c.adapter.Processes...) {
			return state.ProcessKey(&p)
		}
	}
	return ""
}

// record notes a session's model. Without one it forgets the last, which could
// otherwise outlive a switch.
func (c *call) record(session, model string) error {
	dir, err := state.Find(c.Lookup)
	if err != nil {
		return err
	}
	models := dir.Sessions(c.adapter.ID)
	if model == "" || len(model) > 1024 || strings.ContainsFunc(model, unicode.IsControl) {
		_, err = models.Delete(session)
		return err
	}
	return models.Put(session, model)
}

// context returns the instructions as a JSON string, or "" if there are none.
func (c *call) context(dir string) string {
	if c.Context == nil {
		return ""
	}
	if text := c.Context(dir, c.contextLimit); text != "" {
		return string(gjson.AppendJSONString(nil, text))
	}
	return ""
}

// reply puts the instructions in a harness's envelope, in place of its %s.
func (c *call) reply(envelope, dir string) string {
	if text := c.context(dir); text != "" {
		return fmt.Sprintf(envelope, text) + "\n"
	}
	return ""
}

// sessionStart is the answer that Claude Code defined and most harnesses share.
func (c *call) sessionStart() string {
	return c.reply(`{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":%s}}`, c.text("cwd"))
}

// resumed reports whether the session's history comes with it, and so the
// context that it was given when it began.
func (c *call) resumed() bool {
	source := c.text("source")
	return source == "resume" || source == "fork"
}
