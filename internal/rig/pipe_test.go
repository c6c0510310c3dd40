//go:build linux

package rig

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentid/agentid/internal/testkit"
)

// A pipe is a conversation with a harness in lines of JSON.
type pipe struct {
	*world
	in    io.Writer
	out   *bufio.Reader
	calls int
}

// pipe starts the harness with its first model.
func (s *session) pipe(args string) *pipe { return s.start(s.prefix + " " + args + " " + s.pick(0)) }

func (w *world) start(line string) *pipe {
	cmd := w.command(line)
	in, err := cmd.StdinPipe()
	testkit.Check(w, err)
	out, err := cmd.StdoutPipe()
	testkit.Check(w, err)
	cmd.Stderr = cmd.Stdout
	testkit.Check(w, cmd.Start())
	w.Cleanup(func() { _ = cmd.Wait() }) // the end of the test's context ends it
	return &pipe{world: w, in: in, out: bufio.NewReader(out)}
}

// send writes a line, and waits for one that holds the answer, if there is one.
func (p *pipe) send(line, answer string) string {
	p.Helper()
	fmt.Fprintln(p.in, line)
	if answer == "" {
		return ""
	}
	return p.await(answer)
}

func (p *pipe) await(text string) string {
	p.Helper()
	var seen strings.Builder
	for {
		line, err := p.out.ReadString('\n')
		if strings.Contains(line, text) {
			return line
		}
		if fmt.Fprintf(&seen, "%.400s\n", strings.TrimSpace(line)); err != nil {
			p.Fatalf("no %s in:\n%s", text, seen.String())
		}
	}
}

// call makes a JSON-RPC call and returns its result.
func (p *pipe) call(method, params string) gjson.Result {
	p.Helper()
	p.calls++
	id := fmt.Sprintf(`"id":"rig-%d"`, p.calls)
	answer := p.send(fmt.Sprintf(`{"jsonrpc":"2.0",%s,"method":%q,"params":%s}`, id, method, params), id)
	if gjson.Get(answer, "error").Exists() {
		p.Fatalf("%s: %s", method, answer)
	}
	return gjson.Get(answer, "result")
}

// converseACP is converse in the Agent Client Protocol.
func (s *session) converseACP(p *pipe, model string) {
	p.call("initialize", `{"protocolVersion":1,"clientCapabilities":{}}`)
	id := p.call("session/new", `{"cwd":"`+s.project+`","mcpServers":[]}`).Get("sessionId").Raw
	prompt := `{"sessionId":` + id + `,"prompt":[{"type":"text","text":"go"}]}`
	p.call("session/prompt", prompt)
	p.call("session/set_model", `{"sessionId":`+id+`,"modelId":"`+model+`"}`)
	p.call("session/prompt", prompt)
}
