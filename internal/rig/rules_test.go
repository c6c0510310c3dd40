//go:build linux

package rig

import (
	"os"
	"slices"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
)

// With no terminal to ask at, "ask" shows as a command that did not run.
func TestApprovalRulesAreUnchanged(t *testing.T) {
	each(t, func(h *harness) bool { return h.rules != nil }, func(s *session) {
		args := s.rules(s)
		outcomes := func() (ran []string) {
			// Each in a run of its own, since some harnesses stop at a refusal.
			for _, name := range []string{"allowed", "asked", "denied", "unlisted"} {
				testkit.Check(s, os.WriteFile(s.bin("may-"+name), []byte("#!/bin/sh\n: > "+s.path(name)+"\n"), 0o777))
				s.Script(Step{Command: "may-" + name})
				s.try(s.prefix + " " + s.turn + " " + s.pick(0) + " " + args + " </dev/null")
				if len(s.Requests()) == 0 {
					s.Fatalf("the harness never got to %q", name)
				}
				if os.Remove(s.path(name)) == nil {
					ran = append(ran, name)
				}
			}
			return ran
		}
		without := outcomes()
		s.install()
		with := outcomes()
		if !slices.Equal(with, without) {
			s.Errorf("ran %v with agentid, and %v without", with, without)
		}
		if !slices.Contains(with, "allowed") || slices.Contains(with, "asked") || slices.Contains(with, "denied") {
			s.Errorf("the rules are not in force: ran %v", with)
		}
	})
}

func TestFailsOpen(t *testing.T) {
	each(t, nil, func(s *session) {
		s.install()
		s.trustHooks()
		resolved := s.bin("real")
		testkit.Check(s, os.Rename(s.bin("agentid"), resolved))
		for _, c := range []struct{ name, script string }{
			{"deleted", ""},
			{"crashing", "echo 'panic: NOISE' >&2; exit 2"},
			{"rubbish", `printf '\377{"NOISE' | ` + resolved + ` "$@"`},
		} {
			if c.script != "" {
				testkit.Check(s, os.WriteFile(s.bin("agentid"), []byte("#!/bin/sh\n"+c.script+"\n"), 0o777))
			}
			s.run(s.dump(c.name))
			if !s.exists(c.name) {
				s.Errorf("%s: the command did not run", c.name)
			}
			s.mentions(c.name, 0, "NOISE", s.bin("agentid"))
		}
	})
}
