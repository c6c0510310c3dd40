package sessionlog

import (
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentid/agentid/internal/textfile"
)

// Codex starts each turn with a line of its settings.
var codex = format{
	name:   "codex",
	find:   findCodex,
	needle: `_context"`, // the search is quickest from a rare first byte
	model: func(line []byte) string {
		if text(line, "type") != "turn_context" {
			return ""
		}
		return text(line, "payload.model")
	},
}

// findCodex looks for sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl.
func findCodex(s Session) string {
	for day := range codexDays(filepath.Join(s.Config, "sessions"), s.ID) {
		for _, entry := range textfile.List(day) {
			if name := entry.Name(); strings.HasPrefix(name, "rollout-") && strings.HasSuffix(name, "-"+s.ID+".jsonl") {
				return filepath.Join(day, name)
			}
		}
	}
	return ""
}

// codexDays yields the folders that may hold a session's log. An id of UUID
// version 7 tells the day to within a time zone, so that a session with no log
// does not cost a search through years of others.
func codexDays(sessions, id string) iter.Seq[string] {
	return func(yield func(string) bool) {
		left := -1
		if started, ok := uuidTime(id); ok {
			for _, offset := range []int{0, 1, -1} {
				if !yield(filepath.Join(sessions, started.AddDate(0, 0, offset).Format("2006/01/02"))) {
					return
				}
			}
			left = 2
		}
		newestFirst(sessions, 3, func(day string) bool {
			left--
			return yield(day) && left != 0
		})
	}
}

// newestFirst visits the folders depth levels below dir, until visit says stop.
func newestFirst(dir string, depth int, visit func(string) bool) bool {
	if depth == 0 {
		return visit(dir)
	}
	for _, entry := range slices.Backward(textfile.List(dir)) {
		if !newestFirst(filepath.Join(dir, entry.Name()), depth-1, visit) {
			return false
		}
	}
	return true
}

func uuidTime(id string) (time.Time, bool) {
	if len(id) != 36 || id[14] != '7' {
		return time.Time{}, false
	}
	millis, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	return time.UnixMilli(millis).UTC(), err == nil
}
