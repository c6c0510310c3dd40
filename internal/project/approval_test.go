package project

import (
	"path/filepath"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
)

// This approval is in users' state folders, so every release must honour it.
func TestApprovalVersion1(t *testing.T) {
	const path = "/p/.agents/env.toml"
	home := t.TempDir()
	testkit.Write(t, filepath.Join(home, ".local/state/agentid/trust/5e309e6c1a5245fca5ee72c8c7e14d99bd7293a6ad9a3cf73783513a8c7f14fa"),
		"1 6e600d66b8a916ec84e8f65ddad7010c7ed6513758d73a2c4a6f3c070566b8d8 "+path+"\n")
	p := Place{Lookup: testkit.Home(home)}
	if p.CheckTrust(path, []byte("[env]\n")) != nil || p.CheckTrust(path, []byte("[env] \n")) == nil || p.CheckTrust("/q"+path, []byte("[env]\n")) == nil {
		t.Error("it approves something other than that path with that content")
	}
}
