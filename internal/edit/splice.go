package edit

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/agentid/agentid/internal/jsonc"
)

// This file does the byte work for json.go. cut is the exact inverse of insert,
// for any container that already held an item.

const whitespace = " \t\r\n"

// insert adds an item last in a container, laid out like its neighbours. key is
// empty for an element of a list.
func (d *Doc) insert(root, container *jsonc.Value, key, value string) {
	items := jsonc.Items(container)
	closing := container.EndOffset - 1
	at := len(strings.TrimRight(d.Text[:closing], whitespace)) // after any comments
	multiline := strings.Contains(d.inside(container), "\n")
	if len(items) == 0 {
		multiline = container == root || strings.Contains(d.inside(root), "\n")
	}

	var text string
	if multiline {
		unit, outer := d.indentUnit(root), d.indentAt(container.StartOffset)
		indent := outer + unit
		if len(items) > 0 {
			if first := items[len(items)-1].First; bytes.Contains(first.BeforeExtra, []byte("\n")) {
				indent = d.indentAt(first.StartOffset)
			}
		}
		var pretty bytes.Buffer
		_ = json.Indent(&pretty, []byte(value), indent, unit) // value came from encode
		if key != "" {
			key += ": "
		}
		text = strings.ReplaceAll("\n"+indent+key+pretty.String(), "\n", d.newline())
		if len(items) == 0 {
			d.splice(at, closing, text+d.newline()+outer)
			return
		}
		if n := strings.LastIndexByte(d.Text[at:closing], '\n'); n >= 0 {
			at = len(strings.TrimSuffix(d.Text[:at+n], "\r"))
		}
	} else if text = value; key != "" {
		text = key + ":" + value
	}

	if len(items) > 0 {
		if last := items[len(items)-1].Value; d.comma(last) >= 0 {
			text += ","
		} else {
			d.splice(last.EndOffset, last.EndOffset, ",")
			at++
		}
	}
	d.splice(at, at, text)
}

// cut removes an item with one comma, and the line that it had to itself.
func (d *Doc) cut(items []jsonc.Item, index int) {
	item := items[index]
	start, end := item.First.StartOffset, item.Value.EndOffset
	comma := d.comma(item.Value)
	if comma >= 0 {
		d.splice(comma, comma+1, "")
	}
	if before := strings.TrimRight(d.Text[:start], " \t"); strings.HasSuffix(before, "\n") {
		// Lines may be joined only if that moves nothing into or out of a comment.
		after := strings.TrimLeft(d.Text[end:], " \t")
		endsLine := strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "\r\n")
		if endsLine || !bytes.Contains(item.First.BeforeExtra, []byte("//")) && !strings.HasPrefix(after, "/") {
			start = len(before) - 1
			if d.newline() == "\r\n" && strings.HasSuffix(before, "\r\n") {
				start--
			}
		}
	}
	d.splice(start, end, "")
	if comma < 0 && index > 0 {
		comma = d.comma(items[index-1].Value)
		d.splice(comma, comma+1, "")
	}
}

// comma returns the offset of the comma that follows a value, or -1.
func (d *Doc) comma(v *jsonc.Value) int {
	if at := v.EndOffset + len(v.AfterExtra); d.Text[at] == ',' {
		return at
	}
	return -1
}

// indentAt returns the indentation of the line that holds an offset.
func (d *Doc) indentAt(at int) string {
	line := d.Text[strings.LastIndexByte(d.Text[:at], '\n')+1 : at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *Doc) indentUnit(root *jsonc.Value) string {
	if items := jsonc.Items(root); len(items) > 0 {
		if unit := d.indentAt(items[0].First.StartOffset); unit != "" {
			return unit
		}
	}
	return "  "
}
