package hooks

import "github.com/agentid/agentid/internal/startup"

// wrappers are the harnesses' own code around a command.
var wrappers = []startup.Wrapper{
	// Codex takes a snapshot of a shell. One shell restores it, and starts another for the command.
	{Kind: startup.Unstamped, Pattern: `if [ -z "$*BASH_ENV*` + "\necho '# Snapshot file'\n*"},
	{Kind: startup.Unstamped, Pattern: `if [[ -n "$*ZDOTDIR*` + "\nprint '# Snapshot file'\n*"},
	{Kind: startup.Unstamped, Pattern: `set -e; . "*/shell_snapshots/*"`},
	{Kind: startup.Unstamped, Pattern: "__CODEX_SNAPSHOT_*\nexec '*"},
	{Kind: startup.Unstamped, Pattern: "if case '' in '') ;; esac *'CODEX_SNAPSHOT_SOURCE'*'# Snapshot file'\n*", Script: "codex-snapshot.sh"},

	// Gemini CLI's markers are the same in every session, even a nested one.
	{Kind: startup.Fresh, Pattern: "shopt -u promptvars *"},

	// Cursor evaluates the last command's exports, after the start-up files.
	{Kind: startup.Restoring, Pattern: "snap=$(command cat *", Variable: "snap"},
	{Kind: startup.Restoring, Pattern: `builtin export PATH="*"; snap=$(command cat *`, Variable: "snap"},
}
