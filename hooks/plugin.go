package hooks

import (
	_ "embed"

	"github.com/tidwall/gjson"

	"github.com/agentid/agentid/shells"
)

// OpenCode, Kilo and pi load JavaScript. Their plugins hold no logic: they hand
// agentid the model, and apply what "agentid env --format json" would print.
var (
	opencode = route{name: "opencode", how: "plugin", bypass: []string{"--pure"}, parts: openCodeParts, run: runPlugin}
	kilo     = route{name: "kilo-code", how: "plugin", bypass: []string{"--pure"}, parts: openCodeParts, run: runPlugin}
	pi       = route{name: "pi", how: "extension", bypass: []string{"--no-extensions", "-ne"}, parts: piParts, run: runPlugin}
)

var (
	//go:embed scripts/ask.js
	askJS string
	//go:embed scripts/opencode.js
	openCodeJS string
	//go:embed scripts/pi.js
	piJS string
)

func openCodeParts(s *site) []part { return plugin(s, "{config}/plugins/agentid.js", openCodeJS) }
func piParts(s *site) []part       { return plugin(s, "{config}/extensions/agentid.js", piJS) }

func plugin(s *site, path, script string) []part {
	text := fill(askJS+"\n"+script, "PROGRAM", string(gjson.AppendJSONString(nil, s.Program)), "HARNESS", s.name)
	return []part{{file: s.path(path), editor: generated(text)}}
}

func runPlugin(c *call) (string, error) {
	switch event := c.text("event"); {
	case event == "context":
		return c.reply(`{"context":%s}`, c.text("cwd")), nil
	case event == "env" && c.Changes != nil:
		json, _ := shells.Find("json")
		return json.Format(c.Changes(Command{Dir: c.text("cwd"), Model: c.text("model")}))
	}
	return "", nil
}
