//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A group is some cases that are timed together.
type group struct {
	Title   string
	Parents []string // the names of their ancestors, nearest first
	Slow    int      // divides the number of runs
	Runs    int
	Cases   []benchCase
}

type benchCase struct {
	Name   string
	Argv   []string
	Env    []string
	Dir    string
	Input  string   // a file, sent through a pipe
	Before []string // a command that runs, untimed, before each run
	Want   string   // in the output, so that a failure is not timed
	Budget float64
}

type result struct {
	Median    time.Duration
	PeakBytes int64
}

const relayFlag = "-relay="

// measureUnder measures a group in a process with the group's ancestors. The
// first relay starts the next and exits, which makes that one a child of init.
func measureUnder(g group, root string) (results []result) {
	self, err := os.Executable()
	check(err)
	for _, name := range g.Parents {
		_ = os.Symlink(self, filepath.Join(root, "parents", name))
	}
	job, err := json.Marshal(g)
	check(err)
	check(os.WriteFile(filepath.Join(root, "parents", "job"), job, 0o600))
	cmd := exec.Command(self, relayFlag+strconv.Itoa(len(g.Parents)))
	cmd.Dir, cmd.Env, cmd.Stderr = filepath.Join(root, "parents"), []string{}, os.Stderr
	output, err := cmd.Output() // ends when the last of them closes the pipe
	check(err)
	check(json.Unmarshal(output, &results))
	return results
}

func relay(arg string) {
	var g group
	job, err := os.ReadFile("job")
	check(err)
	check(json.Unmarshal(job, &g))
	left, _ := strconv.Atoi(strings.TrimPrefix(arg, relayFlag))
	if left == 0 {
		check(json.NewEncoder(os.Stdout).Encode(measure(g)))
		return
	}
	next := exec.Command("./"+g.Parents[left-1], relayFlag+strconv.Itoa(left-1))
	next.Stdout, next.Stderr = os.Stdout, os.Stderr
	if check(next.Start()); left < len(g.Parents) {
		check(next.Wait())
	}
}

func measure(g group) []result {
	results, times := make([]result, len(g.Cases)), make([][]time.Duration, len(g.Cases))
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	check(err)
	for i, c := range g.Cases {
		// A child's peak counts its parent's too, so take it while this one is small.
		out, err := os.Create("out")
		check(err)
		_, results[i].PeakBytes = c.run(null, out)
		check(out.Close())
		if output, _ := os.ReadFile("out"); !strings.Contains(string(output), c.Want) {
			log.Fatalf("%s: no %q in %.500s", c.Name, c.Want, output)
		}
	}
	order := rand.New(rand.NewPCG(1, 1))
	for range g.Runs {
		for _, i := range order.Perm(len(g.Cases)) {
			elapsed, _ := g.Cases[i].run(null, null)
			times[i] = append(times[i], elapsed)
		}
	}
	for i := range results {
		slices.Sort(times[i])
		results[i].Median = times[i][g.Runs/2]
	}
	return results
}

func (c *benchCase) run(null, out *os.File) (elapsed time.Duration, peak int64) {
	if c.Before != nil {
		before := benchCase{Name: c.Name, Argv: c.Before, Env: c.Env, Dir: c.Dir}
		before.run(null, null)
	}
	stdin, feed := null, func() {}
	if c.Input != "" {
		file, err := os.Open(c.Input)
		check(err)
		defer file.Close()
		r, w, err := os.Pipe()
		check(err)
		stdin, feed = r, func() {
			r.Close()
			_, _ = io.Copy(w, file)
			w.Close()
		}
	}
	start := time.Now()
	p, err := os.StartProcess(c.Argv[0], c.Argv, &os.ProcAttr{Dir: c.Dir, Env: c.Env, Files: []*os.File{stdin, out, out}})
	check(err)
	feed()
	state, err := p.Wait()
	elapsed = time.Since(start)
	if check(err); !state.Success() {
		check(fmt.Errorf("%s: %v", c.Name, state))
	}
	if peak = int64(state.SysUsage().(*syscall.Rusage).Maxrss); runtime.GOOS != "darwin" { //nolint:unconvert // 32 bits on some systems
		peak *= 1024
	}
	return elapsed, peak
}
