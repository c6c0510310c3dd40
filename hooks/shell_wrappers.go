package hooks

import "github.com/agentid/agentid/internal/startup"

const brokeredCode = `. '*/shell-snapshots/*' && * || . "${CODEBUDDY_BROKERED_SHELL_ENV}" && *`

// wrappers are the harnesses' own code around a command.
var wrappers = []startup.Wrapper{
	// Claude Code restores a snapshot of a shell, and then evaluates the env file.
	{Kind: startup.Unstamped, Pattern: "\n      \\builtin echo '--- claude-code-snapshot-started ---'\n*"},
	{Kind: startup.Unstamped, Pattern: "SNAPSHOT_FILE=*Error: Snapshot file was not created*"}, // 2.1.83 and before
	{Kind: startup.Unstamped, Pattern: `{ 'eval' 'case ":${LD_LIBRARY_PATH:-/}:" in *; } && env`},
	{Kind: startup.SelfStamping, Pattern: "source */shell-snapshots/*# agentid:begin hook\n*" + claudeEval + "\n# agentid:end hook\n*"},

	// Codex takes a snapshot of a shell. One shell restores it, and starts another for the command.
	{Kind: startup.Unstamped, Pattern: `if [ -z "$*BASH_ENV*` + "\necho '# Snapshot file'\n*"},
	{Kind: startup.Unstamped, Pattern: `if [[ -n "$*ZDOTDIR*` + "\nprint '# Snapshot file'\n*"},
	{Kind: startup.Unstamped, Pattern: `set -e; . "*/shell_snapshots/*"`},
	{Kind: startup.Unstamped, Pattern: "__CODEX_SNAPSHOT_*\nexec '*"},
	{Kind: startup.Unstamped, Pattern: "if case '' in '') ;; esac *'CODEX_SNAPSHOT_SOURCE'*'# Snapshot file'\n*", Script: "codex-snapshot.sh"},

	// Gemini CLI's markers are the same in every session, even a nested one.
	{Kind: startup.Fresh, Pattern: "shopt -u promptvars *"},

	// CodeBuddy restores PATH from a snapshot. Its code for bash starts as Gemini CLI's does.
	{Kind: startup.Including, Pattern: "shopt -u promptvars *; " + brokeredCode, Variable: "CODEBUDDY_BROKERED_SHELL_ENV"},
	{Kind: startup.Including, Pattern: brokeredCode, Variable: "CODEBUDDY_BROKERED_SHELL_ENV"},

	// Cursor evaluates the last command's exports, after the start-up files.
	{Kind: startup.Restoring, Pattern: "snap=$(command cat *", Variable: "snap"},
	{Kind: startup.Restoring, Pattern: `builtin export PATH="*"; snap=$(command cat *`, Variable: "snap"},
}
