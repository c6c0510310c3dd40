package hooks

// Qwen Code passes an inherited BASH_ENV on, and keeps its model in a variable.
// The hook only delivers context.
var qwen = route{
	name:  "qwen-code",
	how:   "shell start-up files, and a hook",
	shell: true,

	noProfileOnWindows: true,

	parts: func(s *site) []part {
		h := handler{Command: s.command(powerShell), Timeout: timeout}
		if s.windows() && h.Command == s.commandFor(powerShell) {
			h.Shell = "powershell"
		}
		return []part{s.grouped(s.path("{config}/settings.json"), "SessionStart", "", h)}
	},
	check: func(s *site) []Problem {
		return disabledBy(s, s.path("{config}/settings.json"), 't', "disableAllHooks")
	},
	run: func(c *call) (string, error) {
		if c.text("hook_event_name") != "SessionStart" {
			return "", nil
		}
		return c.sessionStart(), nil
	},
}
