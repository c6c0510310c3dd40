//go:build unix

package main

import (
	"cmp"
	"os"
	"os/exec"
)

// commits times whole commits, so that the difference is what the git route costs.
// The hook in user scope needs the newer git that .ci/git-tools installs.
func (w *world) commits() group {
	newGit := os.Getenv("AGENTID_TEST_GIT")
	git, err := exec.LookPath(cmp.Or(newGit, "git"))
	check(err)
	repository := func(scope string) user {
		u := w.user("commits-" + scope)
		u = u.with("PATH=" + u.dir + "/../bin:/usr/bin:/bin")
		check(os.Mkdir(u.dir+"/../bin", 0o777))
		check(os.Symlink(git, u.dir+"/../bin/git"))
		u.write(".gitconfig", "[user]\nname = you\nemail = you@example.invalid\n[maintenance]\nauto = false\n")
		u.setUp(git, "init")
		if scope != "" {
			u.setUp(w.release, "hooks", "install", "git", "--scope", scope)
		}
		return u
	}
	commit := func(u user, name string) benchCase {
		return u.program(name, "work", git, "commit", "--allow-empty", "-m", "work")
	}
	bare, project := repository(""), repository("project")
	cases := []benchCase{
		bare.agentid("trailer, for a person", "", "trailer .git/COMMIT_EDITMSG message"),
		commit(bare, "git commit, with no hook"),
		commit(project, "a person's, project scope"),
		commit(project.inCodex(), "an agent's, project scope"),
	}
	if newGit != "" {
		user := repository("user")
		cases = append(cases, commit(user, "a person's, user scope"), commit(user.inCodex(), "an agent's, user scope"))
	}
	return group{Title: "Commits", Parents: under("make"), Slow: 5, Cases: cases}
}
