//go:build linux

package rig

import (
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/agentid/agentid/stamp"
)

// An audit compares what doctor tells a person with what each command really saw.
// Every scenario that reads a dump takes part.
type audit struct {
	dumps     sync.Map // the names of those that an agent's command is to write
	harnesses sync.Map // the ids of those that are set up

	mu       sync.Mutex
	launched bool         // the latest line stamped its harness itself
	report   gjson.Result // doctor's, since that line
}

func (a *audit) ran(line string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.launched, a.report = strings.Contains(line, "agentid launch") || strings.Contains(line, "agentid exec"), gjson.Result{}
}

// personDump is dump for a shell that is a person's, which no route may stamp.
func (w *world) personDump(name string) Step { return Step{Command: "env -0 > " + w.path(name)} }

func (w *world) checkDoctor(name string, saw stamp.Env) {
	w.Helper()
	if _, byAgent := w.audit.dumps.Load(name); !byAgent || w.audit.launched {
		return
	}
	if !w.audit.report.Exists() {
		output, _ := w.command("agentid doctor --json 2>/dev/null").Output() // it exits 1 for a broken route
		w.audit.report = gjson.ParseBytes(output)
	}
	if !w.audit.report.Get("harnesses").IsArray() {
		w.Errorf("doctor said %q", w.audit.report.Raw)
	}
	for _, route := range w.audit.report.Get("harnesses").Array() {
		id, verdict := route.Get("name").Str, route.Get("verdict").Str
		_, setUp := w.audit.harnesses.Load(id)
		hasLimits := len(route.Get("problems").Array()) > 0
		switch stamped := saw["AGENTS_HARNESS"]; {
		case stamped == id && (verdict == "broken" || verdict == "use launch"):
			w.Errorf("%s is stamped, but doctor says %s", name, route.Raw)
		case stamped == "" && setUp && verdict == "ok" && !hasLimits:
			w.Errorf("%s is not stamped, but doctor says that %s is ok", name, id)
		}
	}
}
