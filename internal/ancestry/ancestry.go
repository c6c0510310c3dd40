// Package ancestry reads a process's line of parents from the operating system.
package ancestry

// Limit is how many processes Walk reads at most.
const Limit = 64

// Process is one ancestor; see registry.Process.
type Process struct {
	PID   int
	Start uint64
	Name  string
	Args  []string
}

// Walk returns the process pid and its ancestors, nearest first. complete
// reports that the line was followed to its end, so that any other process is
// known not to be an ancestor. It stops early if enough, which may be nil, says so.
func Walk(pid int, enough func(Process) bool) (line []Process, complete bool) {
	table := newTable()
	for pid > 0 && len(line) < Limit {
		p, parent, ok := table.read(pid)
		if !ok {
			// Init may be hidden from us, but it has no parent either way.
			return line, len(line) > 0 && (pid == 1 || keepsDeadParents)
		}
		if keepsDeadParents && len(line) > 0 && p.Start > line[len(line)-1].Start {
			return line, true // the parent is gone and a younger process has its id
		}
		if line, pid = append(line, p), parent; enough != nil && enough(p) {
			break
		}
	}
	return line, pid <= 0 && len(line) > 0
}
