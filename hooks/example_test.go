package hooks_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/agentid/agentid/hooks"
)

func ExampleMachine_Install() {
	home, _ := os.MkdirTemp("", "home")
	defer os.RemoveAll(home)
	m := hooks.Machine{
		Program: filepath.Join(home, "bin", "agentid"),
		Lookup: func(name string) (string, bool) { // or os.LookupEnv
			value, ok := map[string]string{"HOME": home, "USERPROFILE": home}[name]
			return value, ok
		},
	}
	report, _ := m.Install(hooks.Options{DryRun: true}, "claude")
	fmt.Println(report.Routes, filepath.Base(report.Changes[0].Path))
	// Output: [claude-code] settings.json
}
