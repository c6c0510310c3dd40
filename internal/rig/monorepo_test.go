//go:build linux

package rig

import (
	"strings"
	"testing"
)

// The root's AGENTS.md is the user's own, which a file written in the package
// must not hide.
func TestPackageGetsTheRootsContext(t *testing.T) {
	each(t, only("claude-code", "codex", "opencode", "cline"), func(s *session) {
		s.write("AGENTS.md", "Say OWNWORD.\n")
		s.write(".agents/AGENTS.md", "Say ROOTWORD.\n")
		s.write("web/.agents/AGENTS.md", "Say PACKAGEWORD.\n")
		check := func(when string) {
			s.Script(Step{Command: "true"})
			s.try("cd web && " + s.line(s.pick(0)))
			s.mentions(when, 1, "ROOTWORD", "PACKAGEWORD")
			if s.harness != cline { // which reads no folder above the current one
				s.mentions(when, 1, "OWNWORD")
			}
		}
		const change = "agentid context --scope project --harness "
		s.sh(change + s.id + " --write && cd web && " + change + s.id + " --write")
		check("--write")
		if s.harness != cline { // which has no hook for context
			s.sh("cd web && " + change + s.id + " --remove")
			s.install()
			s.trustHooks()
			check("hooks, and --write at the root")
		}
	})
}

func TestNestedSkillIsOffered(t *testing.T) {
	each(t, only("claude-code", "codex", "gemini-cli", "qwen-code"), func(s *session) {
		s.write("~/.agents/skills/writing/limerick/SKILL.md", "---\nname: limerick\ndescription: Writes a poem.\n---\nRhyme.\n")
		s.sh("agentid skills link --harness " + s.id)
		s.run()
		if !strings.Contains(s.Requests()[0].Body, "limerick") {
			s.Error("the model was not told of the skill")
		}
	})
}
