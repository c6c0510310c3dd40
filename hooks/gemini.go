package hooks

// Gemini CLI passes an inherited BASH_ENV on. Its .gemini/.env could set one
// too, but creating that file hides the user's own .env.
var gemini = route{
	name:  "gemini-cli",
	how:   "shell start-up files, and hooks",
	shell: true,

	noProfileOnWindows: true,

	edits: func(t *target) []fileEdit {
		file, h := t.path("{config}/settings.json"), handler{Command: t.commandFor(powerShell), Timeout: timeout * 1000}
		return []fileEdit{t.grouped(file, "SessionStart", "", h), t.grouped(file, "BeforeModel", "", h)}
	},
	check: func(t *target) []Problem {
		return disabledBy(t, t.path("{config}/settings.json"), 'f', "hooksConfig", "enabled")
	},
	run: runGemini,
}

func runGemini(c *call) (string, error) {
	switch c.text("hook_event_name") {
	case "SessionStart":
		return c.sessionStart(), nil
	case "BeforeModel":
		// Its commands get no session id, but share this parent with its hooks.
		return "", c.record(c.processKey(), c.text("llm_request.model"))
	}
	return "", nil
}
