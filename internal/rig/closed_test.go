//go:build linux

package rig

import (
	"slices"
	"testing"
)

// guards gives the user a layer with a pattern and a dotenv file, and commits a
// monorepo whose root and package each have an approved one.
func (w *world) guards() {
	w.env["GITHUB_TOKEN"], w.env["CLOUD_LOGIN"], w.env["CLOUD_REGION"] = "production", "production", "west"
	w.env["DEPLOY_LOGIN"], w.env["DATABASE"] = "production", "production"
	w.write("~/.agents/env.toml", "unset = ['GITHUB_TOKEN', 'CLOUD_*']\nkeep = ['CLOUD_REGION']\ndotenv = ['bot.env']\n")
	w.write("~/.agents/bot.env", "export BOT=\"the bot\"\r\n")
	w.write(".agents/env.toml", "unset = ['DEPLOY_LOGIN']\noverride.DATABASE = 'test'\n")
	w.write("package/.agents/env.toml", "env.PACKAGE = 1\n")
	w.sh("git add . && git -c user.name=a -c user.email=a@b commit -qm first")
	w.write(".agents/env.local.toml", "env.LOCAL = 1\n")
	w.sh("agentid trust package")
}

var (
	alwaysHidden = []string{"GITHUB_TOKEN=", "CLOUD_LOGIN=", "DEPLOY_LOGIN=", "CLOUD_REGION=west"}
	whileSound   = slices.Concat(alwaysHidden, []string{"BOT=the bot", "DATABASE=test", "LOCAL=1"})
)

func TestLayersFailClosed(t *testing.T) {
	each(t, only("claude-code", "codex", "copilot"), func(s *session) {
		s.guards()
		s.sh("git worktree add -q ../worktree")
		s.install()
		s.trustHooks()
		inPackage := func(dump string) {
			s.Script(s.dump(dump))
			s.try("cd ../worktree/package && " + s.line(s.pick(0)))
		}

		inPackage("sound")
		s.expect("sound", append(whileSound, "PACKAGE=1")...)
		s.mentions("with sound layers", 0, "a layer does not apply")

		s.sh("ln -sf gone ~/.agents/env.toml && echo '# a comment' >> ../worktree/.agents/env.toml")
		inPackage("damaged")
		s.expect("damaged", append(alwaysHidden, "BOT=", "DATABASE=", "PACKAGE=1", "AGENTS_HARNESS="+s.id)...)
		s.mentions("with damaged layers", 1, "a link on the way to it leads nowhere", "changed since it was approved")
	})
}

func TestLayersInClaudesWorktree(t *testing.T) {
	s := newWorld(t).open(claude)
	s.guards()
	s.install()
	s.Script(s.dump("inside"))
	s.try(s.line(s.pick(0) + " --worktree x"))
	s.expect("inside", append(whileSound, "AGENTS_PROJECT_ROOT="+s.path(".claude/worktrees/x"))...)
}

// A command in Codex's sandbox cannot write to the state folder, so the hook must.
func TestHookRemembersForTheSandbox(t *testing.T) {
	s := newWorld(t).open(codex)
	s.guards()
	s.install()
	s.trustHooks()
	s.Script(s.dump("sound"))
	s.try(s.prefix + " exec go -s workspace-write -c sandbox_workspace_write.exclude_slash_tmp=true " + s.pick(0) + " </dev/null")
	s.expect("sound", whileSound...)

	s.sh("ln -sf gone ~/.agents/env.toml")
	s.run(s.dump("damaged"))
	s.expect("damaged", alwaysHidden...)
}
