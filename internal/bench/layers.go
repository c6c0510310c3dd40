//go:build unix

package main

import "strings"

// stackedLayers is a heavy but real use of layers: a package of a monorepo, in a
// linked worktree, with patterns, a dotenv file and a large environment.
func (w *world) stackedLayers() group {
	u := w.user("stacked")
	u.write(".agents/env.toml", `unset = ["AWS_*", "AZURE_*", "*_TOKEN", "*_SECRET", "*_KEY", "*PASSWORD*"]
keep = ["AWS_REGION"]
dotenv = ["bot.env"]

[env]
GIT_COMMITTER_NAME = "${AGENTS_HARNESS}"
`)
	u.write(".agents/bot.env", repeat(25, "BOT_%[1]d=value-%[1]d\nexport QUOTED_%[1]d=\"value number %[1]d\"\n"))
	for _, checkout := range []string{"src/project", "src/worktree"} {
		u.write(checkout+"/.agents/env.toml", "unset = [\"PROD_*\", \"STRIPE_*\"]\npath = [\"bin\"]\n\n[override]\nDATABASE_URL = \"postgres://localhost/test\"\n")
		u.write(checkout+"/packages/api/.agents/env.toml", "unset = [\"SENTRY_*\", \"*_DSN\"]\n\n[env]\nPACKAGE = \"api\"\n")
	}
	// These are the two files by which git links a worktree.
	record := u.write("src/project/.git/worktrees/worktree/gitdir", u.root+"/stacked/src/worktree/.git\n")
	u.write("src/worktree/.git", "gitdir: "+strings.TrimSuffix(record, "/gitdir")+"\n")
	u.setUp(u.release, "trust", "packages/api")

	u.dir = u.root + "/stacked/src/worktree/packages/api"
	u = u.inClaude().with(strings.Fields(repeat(10, "PROD_%d=value\n"))...)
	u = u.with(strings.Fields(repeat(200-len(u.env), "INHERITED_%d=value\n"))...)
	return group{Title: "Stacked layers", Parents: under("claude"), Cases: within(loadedBudget,
		u.agentid("env: three layers in a worktree, ten patterns, a dotenv file of 50 lines, 200 variables", "PACKAGE", "env --format export"),
	)}
}
