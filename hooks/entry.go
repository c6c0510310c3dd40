package hooks

import (
	"slices"
	"strings"

	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/jsonc"
)

// An entry is one hook in a harness's JSON settings.
type entry struct {
	target    *target
	keys      []string // that lead to the list it is in
	value     any      // what is appended to that list
	field     string   // the key of the command in a handler
	command   string
	versioned bool // the file needs "version": 1
}

// A group and its handlers are the form that Claude Code began and most follow.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Shell   string `json:"shell,omitempty"`
	Timeout int    `json:"timeout"`

	ContextLimit *int `json:"additionalContextLimit,omitempty"` // Codex's
}

// timeout is in seconds. A hook takes milliseconds unless the machine stalls.
const timeout = 10

// grouped returns the edit that puts a handler, in a group of its own, last in
// an event's list.
func (t *target) grouped(file, event, matcher string, h handler) fileEdit {
	h.Type = "command"
	return fileEdit{file: file, editor: &entry{
		target: t, keys: []string{"hooks", event}, value: group{matcher, []handler{h}}, field: "command", command: h.Command,
	}}
}

// find returns our handlers, wherever in the list the user has moved them. It
// knows them by their command: Claude Code strips any key that would mark them.
func (e *entry) find(d *edit.Doc) (found []*jsonc.Value, err error) {
	root, err := d.JSON()
	for _, item := range jsonc.Items(jsonc.Member(root, e.keys...)) {
		for _, h := range append(jsonc.Items(jsonc.Member(item.Value, "hooks")), item) {
			if command := e.commandOf(h.Value); command == e.command || e.target.isOurs(command) {
				found = append(found, h.Value)
			}
		}
	}
	return found, err
}

func (e *entry) commandOf(handler *jsonc.Value) string {
	return jsonc.String(jsonc.Member(handler, e.field))
}

// isOurs reports whether a command runs an agentid for this harness, and does
// nothing else: one that the user has built on is theirs.
func (t *target) isOurs(command string) bool {
	program, name := parseCommand(command)
	if program == "" {
		return false
	}
	a, _ := t.Registry.Find(name)
	base := program[strings.LastIndexAny(program, `/\`)+1:]
	return a.ID == t.name && (strings.HasPrefix(base, "agentid") || program == t.installedProgram)
}

// install edits an existing handler in place, since Codex keys trust by position.
func (e *entry) install(d *edit.Doc) error {
	if err := e.trim(d, 1); err != nil {
		return err
	}
	found, _ := e.find(d)
	if len(found) == 1 {
		if e.commandOf(found[0]) == e.command {
			return nil
		}
		return d.Replace(jsonc.Member(found[0], e.field), e.command)
	}
	if root, _ := d.JSON(); e.versioned && jsonc.Member(root, "version") == nil && jsonc.Member(root, e.keys[0]) == nil {
		if err := d.Add("version", 1); err != nil {
			return err
		}
	}
	return d.Append(e.keys, e.value)
}

// trim removes all but the first keep of our handlers.
func (e *entry) trim(d *edit.Doc, keep int) error {
	for {
		found, err := e.find(d)
		if err != nil || len(found) <= keep {
			return err
		}
		last := found[len(found)-1]
		root, _ := d.JSON()
		for _, item := range jsonc.Items(jsonc.Member(root, e.keys...)) {
			// A group goes with its handler, unless the user has added to it.
			if handlers := jsonc.Items(jsonc.Member(item.Value, "hooks")); len(handlers) == 1 && handlers[0].Value == last {
				last = item.Value
			}
		}
		if err := d.Remove(last); err != nil {
			return err
		}
	}
}

func (e *entry) remove(d *edit.Doc) error {
	if !strings.Contains(d.Text, hooksRun) {
		return nil // not ours to complain of, however broken
	}
	if err := e.trim(d, 0); err != nil {
		return err
	}
	if root, _ := d.JSON(); e.versioned && jsonc.Member(root, e.keys[0]) == nil {
		return d.RemoveAdded("version")
	}
	return nil
}

func (e *entry) check(d *edit.Doc) error {
	_, err := d.JSON()
	return err
}

func (e *entry) present(d *edit.Doc) bool {
	if _, err := d.JSON(); err != nil {
		return strings.Contains(d.Text, hooksRun+e.target.name)
	}
	return len(e.programs(d)) > 0
}

// programs returns the agentid that each of our handlers runs.
func (e *entry) programs(d *edit.Doc) (programs []string) {
	found, _ := e.find(d)
	for _, h := range found {
		program, _ := parseCommand(e.commandOf(h))
		programs = append(programs, program)
	}
	return slices.Compact(programs)
}
