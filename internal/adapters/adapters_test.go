package adapters

import (
	"strings"
	"testing"

	"github.com/agentid/agentid/registry"
)

func FuzzFiles(f *testing.F) {
	f.Add("[harness.x]\nstrong=[{type='not',conditions=[{type='no_tty'}]}]\nmodel.live=['A']")
	f.Add(`{"version":1,"agents":[{"name":"x","match":{"type":"allOf","conditions":[]}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		_, errTOML := amendFromTOML(registry.Builtin(), "f", text)
		_, errRules := amendFromRules(registry.Builtin(), "f", text)
		for _, err := range []error{errTOML, errRules} {
			if err != nil && !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("no file is named: %v", err)
			}
		}
	})
}
