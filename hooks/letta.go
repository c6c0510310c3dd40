package hooks

import _ "embed"

// Letta Code passes an inherited BASH_ENV on. Its hooks are not told the model, so
// a mod keeps that in a variable.
var letta = route{
	name:  "letta",
	how:   "shell start-up files, and a mod",
	shell: true,

	noContext:          true,
	noProfileOnWindows: true,

	edits: func(t *target) []fileEdit {
		return []fileEdit{{file: t.path("{config}/mods/agentid.js"), editor: generated(lettaJS)}}
	},
}

//go:embed scripts/letta.js
var lettaJS string
