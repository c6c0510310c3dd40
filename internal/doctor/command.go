package doctor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/agentid/agentid/hooks"
	"github.com/agentid/agentid/internal/edit"
	"github.com/agentid/agentid/internal/envvar"
	"github.com/agentid/agentid/internal/state"
	"github.com/agentid/agentid/registry"
	"github.com/agentid/agentid/stamp"
)

// checkCommand corrects the verdict on the route that this very command came by.
// What the command has is better evidence than any file.
func checkCommand(routes []hooks.Health, self stamp.Request) {
	result, _ := stamp.Resolve(self) // it names no harness, so it cannot fail
	// The model may have been switched, or logged, since the command began.
	missing := slices.DeleteFunc(result.Pending(), func(name string) bool { return name == envvar.Model || name == envvar.Session })
	if slices.Contains(missing, envvar.ProjectRoot) { // it has changed folder, and rightly has the first one's layers
		missing = slices.DeleteFunc(missing, func(name string) bool { return name != envvar.Harness })
	}
	// Without its process, the markers may only be a person's trial of agentid.
	if len(missing) == 0 || result.Process == nil {
		return
	}
	problem := hooks.Problem{
		Verdict: hooks.Broken,
		What:    "this very command did not get agentid's changes to " + strings.Join(missing, ", "),
		Fix:     "start it with: agentid launch " + result.Harness,
	}
	if installedSince(self.Env.Lookup, result.Process) {
		problem.Verdict, problem.Fix = hooks.ToDo, "restart it, from a new terminal"
	}
	for i, h := range routes {
		if h.Name == result.Harness && h.Verdict == hooks.OK {
			routes[i].Verdict = problem.Verdict
			routes[i].Problems = append(routes[i].Problems, problem)
		}
	}
}

// installedSince reports whether hooks were last installed after a process started.
func installedSince(lookup registry.Lookup, p *registry.Process) bool {
	now := registry.ReadAncestry(os.Getpid()).Processes
	if len(now) == 0 || now[0].Start < p.Start {
		return false
	}
	unit := map[string]time.Duration{"linux": 10 * time.Millisecond, "darwin": time.Microsecond, "windows": 100 * time.Nanosecond}[runtime.GOOS]
	dir, _ := state.Find(lookup)
	info, err := os.Stat(filepath.Join(string(dir), edit.JournalName))
	return err == nil && time.Since(info.ModTime()) < time.Duration(now[0].Start-p.Start)*unit
}
