package layer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agentid/agentid/internal/suggest"
)

// salvage returns what a file that is no valid layer was meant to hide. A TOML
// parser stops at the first mistake, so this goes by words and brackets alone, a
// line at a time. Where it misreads, it hides too much.
func salvage(data []byte) (hidings []hiding) {
	// Without its NUL bytes, UTF-16 is close enough.
	text := strings.NewReplacer("\x00", "", "\r", "\n").Replace(string(data))
	s := salvager{tables: map[string]*hiding{}}
	quoted := regexp.MustCompile(`"[^"]*"|'[^']*'`)
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		s.read(tokens(quoted.ReplaceAllStringFunc(line, asPatterns)))
	}
	for _, h := range s.tables {
		// An exception for everything can only be a misreading.
		h.keep = slices.DeleteFunc(h.keep, func(entry string) bool { return strings.Trim(entry, "*") == "" || checkPattern(entry) != nil })
		hidings = append(hidings, *h)
	}
	return hidings
}

const punctuation = "[]{}=,"

// asPatterns keeps the characters of another kind of pattern, as in "AWS_.*" or
// "KEY[0-9]", from being read as punctuation. Each becomes a star.
func asPatterns(quoted string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("[]{}.?+", r) {
			return '*'
		}
		return r
	}, quoted)
}

// tokens returns the words and the punctuation of a line. It passes over quotes and dots.
func tokens(line string) []string {
	var b strings.Builder
	for _, r := range line {
		switch {
		case strings.ContainsRune(punctuation, r):
			b.WriteString(" " + string(r) + " ")
		case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-*", r)):
			b.WriteRune(r)
		default:
			b.WriteByte(' ')
		}
	}
	return strings.Fields(b.String())
}

func isPunctuation(token string) bool { return strings.Contains(punctuation, token) }

type salvager struct {
	tables map[string]*hiding
	header []string  // the keys of the last [table]
	list   *[]string // the unset or keep that is being read, if any
}

func (s *salvager) read(line []string) {
	switch {
	case len(line) == 0:
	case line[0] == "[" && !slices.Contains(line, "="):
		s.header, s.list = slices.DeleteFunc(line, isPunctuation), nil
	case !isPunctuation(line[0]) && slices.Contains(line, "="):
		s.list = nil // its bracket was never closed
		s.readPairs(line)
	default:
		s.readPairs(line)
	}
}

// readPairs reads keys and their values, and the inline tables among them.
func (s *salvager) readPairs(line []string) {
	key, inValue := slices.Clone(s.header), false
	starts := []int{len(key)} // where in key each open table's own part starts
	for _, token := range line {
		switch {
		case token == "]":
			s.list = nil
		case s.list != nil:
			*s.list = append(*s.list, token)
		case token == "=" && !inValue:
			s.assign(key)
			inValue = true
		case token == "{":
			starts, inValue = append(starts, len(key)), false
		case token == "}":
			starts, inValue = starts[:max(len(starts)-1, 1)], true
		case token == ",":
			key, inValue = key[:starts[len(starts)-1]], false
		case !inValue && !isPunctuation(token):
			key = append(key, token)
		}
	}
}

// assign notes a key whose value comes next. A list counts in [env] too, since
// writing it there is the commonest mistake. A table with a misspelt name counts for
// every harness, and its keep makes no exception to another table.
func (s *salvager) assign(key []string) {
	if len(key) == 0 {
		return
	}
	table, name, section := key[:len(key)-1], key[len(key)-1], ""
	if last := len(table) - 1; last >= 0 && (table[last] == "env" || table[last] == "override") {
		table, section = table[:last], table[last]
	}
	id := strings.Join(table, ".")
	if s.tables[id] == nil {
		s.tables[id] = &hiding{}
		if len(table) > 1 && table[0] == "harness" {
			s.tables[id].harness = table[1]
		}
	}
	switch h := s.tables[id]; {
	case name == "unset", section == "" && suggest.Nearest(name, []string{"unset", "keep", "dotenv", "path", "env"}) == "unset":
		s.list = &h.unset
	case name == "keep":
		s.list = &h.keep
	case section == "override":
		h.overridden = append(h.overridden, name)
	}
}
