// Package dotenv reads .env files as the common loaders do.
//
// The parser is go-envparse, since the others compile regular expressions whenever
// a program starts. It takes one line for each variable, in a stricter dialect, so
// this package cuts the file into statements and respells what would be misread.
package dotenv

import (
	"bufio"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/go-envparse"

	"github.com/agentid/agentid/internal/fault"
)

// An Assignment is one NAME=value.
type Assignment struct {
	Line int
	Name string

	// Value is without its quotes and escapes. References such as ${NAME} are left
	// for the caller to expand, and each dollar sign that is only text is doubled.
	Value string
}

// Parse returns the assignments of a text with LF line ends, in their order. An
// error has the number of its line, and nothing of the text.
func Parse(text string) ([]Assignment, error) {
	var lines strings.Builder
	lines.Grow(len(text) + len(text)/4)
	for line := 1; text != ""; {
		statement, rest, err := cut(text, line)
		if err != nil {
			return nil, err
		}
		count := strings.Count(text[:len(text)-len(rest)], "\n")
		lines.WriteString(statement)
		lines.WriteString(strings.Repeat("\n", count))
		text, line = rest, line+count
	}
	values, err := envparse.Parse(strings.NewReader(lines.String()))
	if err != nil {
		return nil, withoutText(err)
	}
	all := make([]Assignment, 0, len(values))
	for key, value := range values {
		at := strings.LastIndexByte(key, '/')
		line, _ := strconv.Atoi(key[at+1:])
		all = append(all, Assignment{line, key[:at], value})
	}
	slices.SortFunc(all, func(a, b Assignment) int { return a.Line - b.Line })
	return all, nil
}

// cut returns the statement that starts text, as one line for the parser. Its name
// ends in "/" and the line's number, since the parser's result has no order.
func cut(text string, line int) (statement, rest string, err error) {
	first, rest, _ := strings.Cut(text, "\n")
	name, value, assigns := strings.Cut(first, "=")
	if !assigns || isBlank(first) {
		return first, rest, nil
	}
	switch start := strings.TrimSpace(value); {
	case strings.HasPrefix(start, `"`), strings.HasPrefix(start, "'"):
		value, rest, err = cutQuoted(text[len(name)+1+strings.Index(value, start):], line)
	case strings.HasPrefix(start, "“"), strings.HasPrefix(start, "‘"):
		err = fault.At("", line, "the value is in curly quotes").Try("use straight quotes")
	case start == "=": // the end of a wrapped value in base64, which must not be shown as a name
		err = notAssignment(line)
	default:
		value, _, _ = strings.Cut(value, " #")
		value, _, _ = strings.Cut(value, "\t#")
		value = respell(strings.TrimSpace(value), unquoted)
	}
	return strings.Join(strings.Fields(name), " ") + "/" + strconv.Itoa(line) + "=" + value, rest, err
}

// cutQuoted returns the value whose opening quote starts text, and the lines after it.
func cutQuoted(text string, line int) (value, rest string, err error) {
	quote, end := text[0], 1
	for ; end < len(text) && text[end] != quote; end++ {
		if quote == '"' && text[end] == '\\' {
			end++
		}
	}
	if end >= len(text) {
		return "", "", fault.At("", line, "a quote is not closed").Try("close it")
	}
	after, rest, _ := strings.Cut(text[end+1:], "\n")
	if !isBlank(after) {
		return "", "", fault.At("", line, "text follows the closing quote").Try(`quote the whole value once; between double quotes, write \" for a quote`)
	}
	if quote == '\'' {
		return respell(text[:end+1], singleQuoted), rest, nil
	}
	return respell(text[:end+1], doubleQuoted), rest, nil
}

// For each kind of value, these are pairs of a text and its spelling for the parser.
var (
	// Quotes are text here, and so is a # that starts no comment.
	unquoted = []string{"#", `"#"`, `"`, `'"'`, "'", `"'"`, "\t", `"\t"`, `\$`, "$$", "$$", "$$$$"}

	singleQuoted = []string{"\n", `'"\n"'`, "\t", `'"\t"'`, "$", "$$"}

	// A backslash that starts none of these escapes is text, as in "C:\dir".
	doubleQuoted = []string{
		`\\`, `\\`, `\"`, `\"`, `\n`, `\n`, `\r`, `\r`, `\t`, `\t`, "\\`", "`", `\$`, "$$",
		`\`, `\\`, "\n", `\n`, "\t", `\t`, "$$", "$$$$",
	}
)

// respell is strings.Replacer, which takes too long to build for a plain value.
func respell(value string, oldnew []string) string {
	for pair := range slices.Chunk(oldnew, 2) {
		if strings.Contains(value, pair[0]) {
			return strings.NewReplacer(oldnew...).Replace(value)
		}
	}
	return value
}

// isBlank reports whether a line has at most a comment.
func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// withoutText replaces an error of the parser, which may quote the file.
func withoutText(err error) error {
	var bad *envparse.ParseError
	switch {
	case !errors.As(err, &bad):
		return fault.New("not a dotenv file")
	case errors.Is(bad.Err, bufio.ErrTooLong):
		return fault.At("", bad.Line+1, "longer than the limit of 64 KiB")
	}
	return notAssignment(bad.Line)
}

func notAssignment(line int) error {
	return fault.At("", line, "not NAME=value, or it has a control character").
		Try("nothing in this file is run, and a value of several lines needs quotes")
}
