//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A world is the scratch folder, with the programs that are measured.
type world struct {
	root           string
	release, plain string
	baseline       string // another build, or ""
}

func newWorld(root, baseline string) *world {
	root, err := filepath.EvalSymlinks(root)
	check(err)
	w := &world{root: root, release: root + "/release/agentid", plain: root + "/plain/agentid"}
	w.write("parents/job", "")
	build := func(env string, args ...string) {
		cmd := exec.Command("go", append([]string{"build"}, args...)...)
		cmd.Env, cmd.Stderr = append(os.Environ(), env), os.Stderr
		check(cmd.Run())
	}
	release := func(dir, program string) {
		build("CGO_ENABLED=0", "-C", dir, "-tags", "urfave_cli_no_docs", "-trimpath", "-ldflags=-s -w", "-o", program, ".")
	}
	release(".", w.release)
	if baseline != "" {
		w.baseline = root + "/baseline/agentid"
		dir := filepath.Dir(w.write("baseline/source/go.mod", ""))
		check(exec.Command("sh", "-c", `git archive "$1" | tar -x -C "$2"`, "sh", baseline, dir).Run())
		release(dir, w.baseline)
		build("", "-C", dir, "-o", w.baseline+"-plain", ".")
	}
	build("CGO_ENABLED=0", "-trimpath", "-ldflags=-s -w", "-o", root+"/empty", "./internal/bench/empty")
	build("", "-o", w.plain, ".")
	return w
}

func (w *world) empty() benchCase {
	return benchCase{Name: "an empty Go program", Argv: []string{w.root + "/empty"}, Env: usualEnv()}
}

func (w *world) write(name, text string) string {
	path := filepath.Join(w.root, name)
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, []byte(text), 0o666))
	return path
}

// repeat formats a line for each number below n.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// usualEnv is about as large as a developer's.
func usualEnv() []string {
	return strings.Fields(repeat(40, "SOME_SETTING_%[1]d=/a/value/of/an/ordinary/length/%[1]d\n"))
}

// A user is a home with a project in it, and an environment.
type user struct {
	*world
	name string
	dir  string
	env  []string
}

func (w *world) user(name string) user {
	w.write(name+"/src/project/README", "")
	home := filepath.Join(w.root, name)
	return user{w, name, home + "/src/project", append(usualEnv(), "HOME="+home, "PATH="+filepath.Dir(w.release)+":/usr/bin:/bin")}
}

func (u user) write(name, text string) string { return u.world.write(u.name+"/"+name, text) }

func (u user) with(env ...string) user {
	u.env = slices.Concat(u.env, env)
	return u
}

// program returns a case, which succeeds only if its output holds want.
func (u user) program(name, want string, argv ...string) benchCase {
	return benchCase{Name: name, Argv: argv, Env: u.env, Dir: u.dir, Want: want}
}

func (u user) agentid(name, want, args string) benchCase {
	return u.program(name, want, append([]string{u.release}, strings.Fields(args)...)...)
}

func (u user) hook(harness, name, want, payload string) benchCase {
	c := u.agentid("hooks run "+harness+", "+name, want, "hooks run "+harness)
	c.Input = u.write("payloads/"+harness+name, payload)
	return c
}

// setUp runs a program now.
func (u user) setUp(argv ...string) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir = u.env, u.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		check(fmt.Errorf("%v: %w: %s", argv, err, output))
	}
}

const thread = "01a2d74b-242e-7533-bce1-2624d1d1817e" // begun on 2027-01-02

func (u user) inClaude() user {
	return u.with("CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID="+thread, "CLAUDE_CODE_ENTRYPOINT=cli", "AI_AGENT=claude-code_2-1-358_agent")
}

func (u user) inCodex() user { return u.with("CODEX_THREAD_ID="+thread, "CODEX_CI=1") }

// layers splits n variables between the user's layer and a trusted project's.
func (u user) layers(n int) user {
	u.write(".agents/env.toml", "[env]\n"+repeat(n/2, "USER_%[1]d = \"value number %[1]d\"\n"))
	u.write("src/project/.agents/env.toml", "[env]\n"+repeat(n/2, "PROJECT_%[1]d = \"value number %[1]d\"\n"))
	u.setUp(u.release, "trust")
	return u
}

// logLine is 4 KB of a tool's output.
var logLine = `{"type":"user","message":{"content":"` + strings.Repeat(`func (m *model) turn(ctx context.Context) \"text\"\n`, 76) + `"}}` + "\n"

func logOf(bytes int) string { return strings.Repeat(logLine, bytes/len(logLine)) }

// claudeLog writes a session's log in one of the project folders.
func (u user) claudeLog(folder string, bytes int) user {
	const reply = `{"isSidechain":false,"message":{"model":"from-log","content":[]},"type":"assistant"}` + "\n"
	folder = strings.NewReplacer("/", "-", "_", "-", ".", "-").Replace(folder)
	u.write(".claude/projects/"+folder+"/"+thread+".jsonl", logOf(bytes)+reply+logOf(20e3))
	return u.inClaude()
}

// codexLogs writes a year of logs. In today's, the turn began some bytes ago.
func (u user) codexLogs(bytes, turn int) user {
	today := time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)
	for i := range 3650 {
		u.write(fmt.Sprintf(".codex/sessions/%s/rollout-%d.jsonl", today.AddDate(0, 0, -i/10).Format("2006/01/02"), i), "")
	}
	u.write(".codex/sessions/2027/01/02/rollout-now-"+thread+".jsonl", logOf(bytes)+`{"type":"turn_context","payload":{"model":"from-log"}}`+"\n"+logOf(turn))
	return u.inCodex()
}
