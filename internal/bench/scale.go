//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	scaleTitle = "Scale"

	// Ten times an input may cost at most this many times the time and memory.
	scaleBudget = 12

	// memoryCap is 1 GB of address space, in the KiB that ulimit takes.
	memoryCap = "976562"

	// These leave room for what surrounds the repeated part, and for an install.
	settingsLimit = 16<<20 - 4096
	sourceLimit   = 1<<20 - 4096
)

// An input is something that a user can make large.
type input struct {
	name  string
	limit int // the largest size, in bytes or in items, or a large one if there is no limit
	make  func(u user, size int) benchCase
}

// scale runs each input at a tenth of its limit and at its limit, both under a
// cap on memory, and prints what the tenfold input costs.
func (w *world) scale(only string) {
	header := fmt.Sprintf("\n%s (under a cap of 1 GB)\n\n| Input | ms at a tenth | ms at the limit | Ratio | MB at a tenth | MB at the limit | Ratio |\n|---|--:|--:|--:|--:|--:|--:|\n", scaleTitle)
	for _, in := range inputs() {
		if !strings.Contains(scaleTitle+in.name, only) {
			continue
		}
		g := group{Parents: under("claude"), Runs: 5}
		for _, size := range []int{in.limit / 10, in.limit} {
			c := in.make(w.user(fmt.Sprint("scale/", size)), size)
			c.Name, c.Argv = in.name, append([]string{"/bin/sh", "-c", "ulimit -v " + memoryCap + `; exec "$@"`, "sh"}, c.Argv...)
			g.Cases = append(g.Cases, c)
		}
		r := measureUnder(g, w.root)
		fmt.Printf("%s| %s | %s | %s |\n", header, in.name,
			growth(r[0].Median.Seconds()*1000, r[1].Median.Seconds()*1000), growth(float64(r[0].PeakBytes)/1e6, float64(r[1].PeakBytes)/1e6))
		header = ""
		check(os.RemoveAll(filepath.Join(w.root, "scale")))
	}
}

func growth(small, large float64) string {
	cells := fmt.Sprintf("%.1f | %.1f | %.1f", small, large, large/small)
	if large/small > scaleBudget {
		cells += " (over)"
	}
	return cells
}

// filled repeats a piece between a start and an end, up to a size. A %07d in the
// piece is its number.
func filled(size int, start, piece, end string) string {
	if strings.Contains(piece, "%07d") {
		return start + repeat(size/len(fmt.Sprintf(piece, 0)), piece) + end
	}
	return start + strings.Repeat(piece, size/len(piece)) + end
}

// edited is an input that a command edits. Each run starts from a fresh copy.
func edited(name, file, args, want, start, piece, end string) input {
	return input{name, settingsLimit, func(u user, size int) benchCase {
		u.write("src/project/.agents/AGENTS.md", "A rule.\n")
		original := u.write("original", filled(size, start, piece, end))
		return before(u.agentid("", want, args), "/bin/cp", original, u.write(file, ""))
	}}
}

// source is an input that a command only reads.
func source(name, file, args, want, start, piece, end string) input {
	return input{name, sourceLimit, func(u user, size int) benchCase {
		u.write(file, filled(size, start, piece, end))
		return u.inClaude().agentid("", want, args)
	}}
}

const adapterTable = "[harness.bot-%[1]d]\nstrong = [{ type = 'env_true', name = 'BOT_%[1]d' }]\n"

func adapterFiles(name, args, want string) input {
	return input{name, 10_000, func(u user, count int) benchCase {
		for i := range count {
			u.write(fmt.Sprintf(".agents/adapters/%d.toml", i), fmt.Sprintf(adapterTable, i))
		}
		c := u.with("BOT_7=1").agentid("", want, args)
		if strings.Contains(args, "uninstall") {
			c.Before = []string{u.release, "hooks", "install", "claude", "shell"}
		}
		return c
	}}
}

func inputs() []input {
	const (
		settings, install = ".claude/settings.json", "hooks install claude"
		env               = "env --format export"
		list, endOfList   = "{\"hooks\": {\"SessionStart\": [\n", "{}]}}\n"
		hook              = `  {"hooks": [{"type": "command", "command": "/old/agentid hooks run claude-code 2>/dev/null || true"}]},` + "\n"
		block             = "# agentid:begin shell\n# agentid:end shell\n"
		frontMatter       = "---\nname: a\ndescription: Reviews code.\n---\n"
	)
	return []input{
		edited("settings: permissions", settings, install, "changed", "{\"allow\": [\n", "  \"Bash(command %07d)\", // why\n", "]}\n"),
		edited("settings: a list of zeros", settings, install, "changed", `{"a":[`, "0,", "0]}"),
		edited("settings: the same, dry run", settings, install+" --dry-run", "+++", `{"a":[`, "0,", "0]}"),
		edited("settings: many keys", settings, install, "changed", "{", `"%07d":0,`, `"a":0}`),
		edited("settings: other hooks", settings, install, "changed", list, "{},", endOfList),
		edited("settings: duplicate hooks", settings, install, "changed", list, hook, endOfList),
		edited("settings: the same, uninstall", settings, "hooks uninstall", "changed", list, hook, endOfList),
		edited(".bashrc: duplicate blocks", ".bashrc", "hooks install shell", "changed", "", block, ""),
		edited(".bashrc: blank lines, dry run", ".bashrc", "hooks install shell --dry-run", "+++", "", "\n", ""),
		edited("AGENTS.md: code fences", "src/project/AGENTS.md", "context --write --harness codex --scope project", "changed", "", "```go\n", ""),

		adapterFiles("adapter files", env, "bot-7"),
		adapterFiles("adapter files, list", "list --vars", "BOT_7"),
		adapterFiles("adapter files, install", "hooks install claude shell", "installed"),
		adapterFiles("adapter files, uninstall", "hooks uninstall", "uninstalled"),
		{"harnesses in one adapter file", 1000, func(u user, count int) benchCase {
			u.write(".agents/adapters/all.toml", repeat(count, adapterTable))
			return u.with("BOT_7=1").agentid("", "bot-7", env)
		}},
		source("conditions of an adapter", ".agents/adapters/a.toml", env, "claude-code", "[harness.a]\nstrong = [\n", "{ type = 'env_true', name = 'V%07d' },\n", "]\n"),
		source("conditions of an agents.json", ".agents/adapters/a.json", env, "claude-code",
			`{"version":1,"agents":[{"name":"a","match":{"type":"anyOf","conditions":[`, `{"type":"env_set","name":"V%07d"},`, "]}}]}"),

		{"variables of a layer", 4000, func(u user, count int) benchCase {
			u.write(".agents/env.toml", "[env]\n"+repeat(count, "V%d = 'a value'\n"))
			return u.inClaude().agentid("", "V399", env)
		}},
		{"variables of a dotenv file", 4000, func(u user, count int) benchCase {
			u.write(".agents/env.toml", "dotenv = ['a.env']\n")
			u.write(".agents/a.env", repeat(count, "export V%d='"+strings.Repeat("a value ", 25)+"' # why\n"))
			return u.inClaude().agentid("", "V399", env)
		}},
		{"patterns of a layer", 4000, func(u user, count int) benchCase {
			u.write(".agents/env.toml", "unset = ['SOME_SETTING_7', "+repeat(count-1, "'V%d_*', ")+"]\n")
			return u.inClaude().agentid("", "SOME_SETTING_7", env)
		}},
		{"skills", 5000, func(u user, count int) benchCase {
			for i := range count {
				u.write(fmt.Sprintf(".agents/skills/skill-%d/SKILL.md", i), "")
			}
			return u.agentid("", "skill-499", "skills link --harness claude --dry-run")
		}},
		source("Codex's config.toml", ".codex/config.toml", "hooks install codex", "installed", "", "[projects.'/src/%07d']\ntrust_level = 'trusted'\n", ""),
		source("Codex's hooks.json", ".codex/hooks.json", "hooks install codex", "installed", list, `{"hooks":[{}]},`, endOfList),
		source("context", ".agents/AGENTS.md", "context", "Rule", "", "Rule %07d.\n", ""),
		source("a subagent", "src/project/a.md", "subagents convert --to gemini a.md", "Check", frontMatter, "Check point %07d.\n", ""),
		{"a hook's input", 64<<20 - 1<<16, func(u user, size int) benchCase { return u.hook("gemini-cli", "", "", beforeModel(size)) }},
		{"a turn of a session's log", 8e6, func(u user, size int) benchCase { return u.codexLogs(0, size).agentid("", "from-log", env) }},
	}
}
