// Command agentid finds out which AI coding harness is driving a process, and
// with which model, and says so in the environment.
package main

import (
	"os"

	"github.com/agentid/agentid/internal/cli"
	"github.com/agentid/agentid/stamp"
)

func main() {
	os.Exit(cli.Main(stamp.ThisProcess()))
}
