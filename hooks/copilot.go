package hooks

// Copilot CLI strips an inherited BASH_ENV, but at start it runs the login
// profile and keeps what that exports. The hook only delivers context.
var copilot = route{
	name:  "copilot",
	how:   "shell start-up files, and a hook",
	shell: true,
	parts: func(s *site) []part {
		e := &entry{site: s, keys: []string{"hooks", "sessionStart"}, field: "bash", command: s.commandFor(powerShell), versioned: true}
		e.value = copilotHandler{Type: "command", Bash: e.command, Timeout: timeout}
		if s.windows() {
			e.field, e.value = "powershell", copilotHandler{Type: "command", PowerShell: e.command, Timeout: timeout}
		}
		return []part{{file: s.path("{config}/hooks/agentid.json"), editor: e}}
	},
	run: func(c *call) (string, error) {
		if !c.has("source") || c.resumed() {
			return "", nil
		}
		return c.reply(`{"additionalContext":%s}`, c.text("cwd")), nil
	},
}

type copilotHandler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Timeout    int    `json:"timeoutSec"`
}
