package edit

import "strings"

// Fences steps over the fenced code of one Markdown text. The zero value is
// ready to use.
type Fences struct {
	unclosed map[byte]int // the shortest fence of each kind that nothing closes
}

// maxFence is the length from which all fences close one another. Each length
// that nothing closes costs one pass over the text.
const maxFence = 16

// Skip returns where the line at an offset ends or, if it opens a code fence,
// where the line that closes the fence does.
//
// A fence that is never closed is taken for text. Otherwise it would hide a
// block added after it, and each run would add another.
func (f *Fences) Skip(text string, at int) int {
	line := lineAt(text, at)
	next := at + len(line)
	opener, info := fence(line)
	if opener == "" || opener[0] == '`' && strings.Contains(info, "`") {
		return next
	}
	opener = opener[:min(len(opener), maxFence)]
	if n := f.unclosed[opener[0]]; n > 0 && len(opener) >= n {
		return next
	}
	closedInBlock := 0
	inBlock := false
	for at = next; at < len(text); at += len(line) {
		line = lineAt(text, at)
		closer, info := fence(line)
		switch word, _ := parseMarker(line, true); {
		case word == "begin" && closedInBlock > 0:
			return closedInBlock // what was quoted was a lone marker
		case word == "begin":
			inBlock = true
		case word == "end":
			inBlock, closedInBlock = false, 0 // that fence was the block's own
		case !strings.HasPrefix(closer, opener) || info != "":
		case !inBlock:
			return at + len(line)
		case closedInBlock == 0:
			closedInBlock = at + len(line)
		}
	}
	if closedInBlock > 0 {
		return closedInBlock
	}
	if f.unclosed == nil {
		f.unclosed = map[byte]int{}
	}
	f.unclosed[opener[0]] = len(opener)
	return next
}

// fence splits a line that starts with three or more backticks or tildes.
func fence(line string) (run, info string) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	return line[:len(line)-len(info)], info
}
