package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// maxDiff bounds the text that is compared, which takes far more than its size in memory.
const maxDiff = 1 << 20

// A hunk is a run of changed lines.
type hunk struct {
	oldAt, newAt   int
	removed, added []string
}

// discreetDiff returns a unified diff that shows agentid's changes and nothing
// else: settings and start-up files hold keys, and agents read this output. It
// has no lines of context, and hides whatever is both removed and added.
func discreetDiff(from, before, to, after string) string {
	// JSON and TOML are edited within a line, and every other file by whole lines.
	piece := regexp.MustCompile(`.+`)
	if strings.HasSuffix(from, ".json") || strings.HasSuffix(from, ".toml") {
		piece = regexp.MustCompile(`[^\s"{}\[\],:]+(?:":)?`) // a word, or a key's last
	}
	header := fmt.Sprintf("--- %s\n+++ %s\n", from, to)
	before, after, skipped := withoutCommonLines(before, after)
	if max(len(before), len(after)) > maxDiff {
		return header + fmt.Sprintf("(not shown: the changes are spread over more than %d MiB)\n", maxDiff>>20)
	}
	hunks := hunksOf(before, after)
	removed, kept := map[string]bool{}, map[string]bool{}
	for _, h := range hunks {
		for _, text := range piece.FindAllString(strings.Join(h.removed, ""), -1) {
			removed[text] = true
		}
	}
	for _, h := range hunks {
		for _, text := range piece.FindAllString(strings.Join(h.added, ""), -1) {
			kept[text] = removed[text] && !strings.HasSuffix(text, `":`)
		}
	}
	var b strings.Builder
	write := func(sign string, lines []string) {
		for _, line := range lines {
			b.WriteString(sign + piece.ReplaceAllStringFunc(line, func(text string) string {
				if kept[text] {
					return "…"
				}
				return text
			}))
		}
	}
	b.WriteString(header)
	for _, h := range hunks {
		fmt.Fprintf(&b, "@@ -%s +%s @@\n", lineRange(skipped+h.oldAt, h.removed), lineRange(skipped+h.newAt, h.added))
		write("-", h.removed)
		write("+", h.added)
	}
	return b.String()
}

// withoutCommonLines cuts off the lines that two texts both start or end with,
// and says how many it cut from the start.
func withoutCommonLines(a, b string) (restA, restB string, skipped int) {
	for line := range strings.Lines(a) {
		if !strings.HasSuffix(line, "\n") || !strings.HasPrefix(b, line) {
			break
		}
		a, b, skipped = a[len(line):], b[len(line):], skipped+1
	}
	for a != "" {
		line := a[strings.LastIndexByte(a[:len(a)-1], '\n')+1:]
		rest, common := strings.CutSuffix(b, line)
		if !common || rest != "" && !strings.HasSuffix(rest, "\n") {
			break
		}
		a, b = a[:len(a)-len(line)], rest
	}
	return a, b, skipped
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
			hunks[last].removed, oldAt = append(hunks[last].removed, line[1:]), oldAt+1
		case '+':
			hunks[last].added, newAt = append(hunks[last].added, line[1:]), newAt+1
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
