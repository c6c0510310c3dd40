package trailer

import (
	"slices"
	"strings"
)

// scissors ends the comment line below which git drops everything.
const scissors = " ------------------------ >8 ------------------------\n"

// A message is the file that git is preparing, split where trailers go.
type message struct {
	lines   []string // up to the last that is neither blank nor a comment
	rest    string   // the blank lines, comments and diff that follow
	comment string   // what starts a comment, or "" if nothing does
}

func parseMessage(text, comment string) message {
	m := message{comment: comment}
	var end, read int
	for line := range strings.Lines(text) {
		if m.isComment(line) && line == comment+scissors {
			break
		}
		read += len(line)
		if !blank(line) && !m.isComment(line) {
			end = read
		}
	}
	m.lines, m.rest = slices.Collect(strings.Lines(text[:end])), text[end:]
	return m
}

func blank(line string) bool { return strings.Trim(line, " \t\r\n") == "" }

func (m message) isComment(line string) bool {
	return m.comment != "" && strings.HasPrefix(line, m.comment)
}

// empty reports whether git would abort the commit for want of a message. A
// sign-off alone is none.
func (m message) empty() bool {
	return !slices.ContainsFunc(m.lines, func(line string) bool {
		return !blank(line) && !m.isComment(line) && !strings.HasPrefix(line, "Signed-off-by: ")
	})
}

// lastParagraph returns the only lines that may be trailers. The subject never is.
func (m message) lastParagraph() []string {
	subject := slices.IndexFunc(m.lines, func(line string) bool { return !blank(line) && !m.isComment(line) })
	for i := len(m.lines) - 1; i > subject; i-- {
		if blank(m.lines[i]) {
			return m.lines[i+1:]
		}
	}
	return nil
}

// hasLine reports whether a trailer is among some lines. An indented one is only
// quoted, as in the log of a squash.
func hasLine(lines []string, trailer string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.EqualFold(strings.TrimRight(line, " \t\r\n"), trailer) })
}

// with returns the file with trailers added, to the last paragraph if joins is
// set, and otherwise as a new one.
func (m message) with(trailers []string, joins bool) string {
	text := strings.TrimSuffix(strings.Join(m.lines, ""), "\n") + "\n"
	if !joins {
		text += "\n"
	}
	return text + strings.Join(trailers, "\n") + "\n" + m.rest
}
