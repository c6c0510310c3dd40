package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// A hunk is a run of changed lines, each with its sign.
type hunk struct {
	oldAt, newAt   int
	removed, added []string
}

// discreetDiff returns a unified diff that shows agentid's changes and nothing
// else: settings and start-up files hold keys, and agents read this output. It
// has no lines of context, and hides the user's values on a line that changes.
func discreetDiff(from, before, to, after string) string {
	hunks := hunksOf(before, after)
	piece := regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s*:)?|(?://|/\*|=).*`) // a key, a string, a comment or an assignment
	const wasThere, isThere = 1, 2
	sides := map[string]int{}
	for _, h := range hunks {
		for side, lines := range map[int][]string{wasThere: h.removed, isThere: h.added} {
			for _, text := range piece.FindAllString(strings.Join(lines, ""), -1) {
				sides[text] |= side
			}
		}
	}
	var b strings.Builder
	fmt.Fprintf(&b, "--- %s\n+++ %s\n", from, to)
	for _, h := range hunks {
		fmt.Fprintf(&b, "@@ -%s +%s @@\n", lineRange(h.oldAt, h.removed), lineRange(h.newAt, h.added))
		b.WriteString(piece.ReplaceAllStringFunc(strings.Join(append(h.removed, h.added...), ""), func(text string) string {
			if isKey := text[0] == '"' && strings.HasSuffix(text, ":"); isKey || sides[text] != wasThere|isThere {
				return text
			}
			return "…"
		}))
	}
	return b.String()
}

func hunksOf(before, after string) (hunks []hunk) {
	terminated := func(text string) []byte {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return []byte(text)
	}
	_, body, _ := strings.Cut(string(diff.Diff("", terminated(before), "", terminated(after))), "\n+++ \n")
	var oldAt, newAt, count int
	var open bool
	for line := range strings.Lines(body) {
		changed := line[0] == '-' || line[0] == '+'
		if changed && !open {
			hunks = append(hunks, hunk{oldAt: max(oldAt, 1), newAt: max(newAt, 1)})
		}
		open = changed
		switch last := len(hunks) - 1; line[0] {
		case '@':
			_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d", &oldAt, &count, &newAt)
		case '-':
			hunks[last].removed, oldAt = append(hunks[last].removed, line), oldAt+1
		case '+':
			hunks[last].added, newAt = append(hunks[last].added, line), newAt+1
		default:
			oldAt, newAt = oldAt+1, newAt+1
		}
	}
	return hunks
}

func lineRange(at int, lines []string) string {
	if len(lines) == 0 {
		at-- // an empty range names the line before it
	}
	return fmt.Sprintf("%d,%d", at, len(lines))
}
