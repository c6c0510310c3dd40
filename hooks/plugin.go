package hooks

import (
	_ "embed"

	"github.com/tidwall/gjson"

	"github.com/agentid/agentid/shells"
	"github.com/agentid/agentid/stamp"
)

// OpenCode, Kilo and pi load JavaScript. Their plugins hold no logic: they hand
// agentid the model, and apply what "agentid env --format json" would print.
var (
	opencode = route{name: "opencode", how: "plugin", bypass: []string{"--pure"}, edits: openCodeEdits, run: runPlugin}
	kilo     = route{name: "kilo-code", how: "plugin", bypass: []string{"--pure"}, edits: openCodeEdits, run: runPlugin}
	pi       = route{name: "pi", how: "extension", bypass: []string{"--no-extensions", "-ne"}, edits: piEdits, run: runPlugin}
)

var (
	//go:embed scripts/ask.js
	askJS string
	//go:embed scripts/opencode.js
	openCodeJS string
	//go:embed scripts/pi.js
	piJS string
)

func openCodeEdits(t *target) []fileEdit { return plugin(t, "{config}/plugins/agentid.js", openCodeJS) }
func piEdits(t *target) []fileEdit       { return plugin(t, "{config}/extensions/agentid.js", piJS) }

func plugin(t *target, path, script string) []fileEdit {
	text := fill(askJS+"\n"+script, "PROGRAM", string(gjson.AppendJSONString(nil, t.Program)), "HARNESS", t.name)
	return []fileEdit{{file: t.path(path), editor: generated(text)}}
}

func runPlugin(c *call) (string, error) {
	switch event := c.text("event"); {
	case event == "context":
		return c.reply(`{"context":%s}`, c.text("cwd")), nil
	case event == "env":
		json, _ := shells.Find("json")
		req := c.request(c.text("cwd"))
		req.Plugin.Model, req.Plugin.Session = c.text("model"), c.text("session")
		result, _ := stamp.Resolve(req) // it names no harness, so it cannot fail
		return json.Format(result.Changes)
	}
	return "", nil
}
