package hooks

import (
	_ "embed"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentid/agentid/internal/portable"
)

// oh-my-pi's shell is built in, and reads no start-up file. An extension has that
// shell evaluate "agentid env" before each command, and delivers the context.
var ohMyPi = route{
	name:   "oh-my-pi",
	how:    "extension",
	bypass: []string{"--no-extensions"},

	edits: func(t *target) []fileEdit {
		command := gjson.AppendJSONString(nil, portable.Of(t.Lookup, t.programWithSlashes()).POSIX())
		return plugin(t, "{config}/extensions/agentid.js", strings.Replace(ohMyPiJS, "{{COMMAND}}", string(command), 1))
	},
	check: checkOhMyPi,
	run:   runPlugin,
}

//go:embed scripts/omp.js
var ohMyPiJS string

func checkOhMyPi(t *target) []Problem {
	// The first is pi's too, so its folder is no place for this extension.
	for _, name := range []string{"PI_CODING_AGENT_DIR", "PI_CONFIG_DIR", "OMP_PROFILE", "PI_PROFILE"} {
		if t.Lookup.Get(name) != "" {
			return []Problem{useLaunch(t, name+" makes it look for extensions in another folder")}
		}
	}
	if t.Lookup.Get("CLAUDE_CODE_SHELL_PREFIX") != "" && t.Lookup.Get("PI_SHELL_PREFIX") == "" {
		return []Problem{useLaunch(t, "CLAUDE_CODE_SHELL_PREFIX takes the place that the extension needs")}
	}
	return nil
}
