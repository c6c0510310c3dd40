// Command importer prints the library's answer. The rig builds it as a module of
// its own.
package main

import (
	"encoding/json"
	"log"
	"os"

	"github.com/agentid/agentid/stamp"
)

func main() {
	id, err := stamp.Current()
	if err != nil {
		log.Fatal(err)
	}
	env, err := stamp.Environ()
	if err != nil {
		log.Fatal(err)
	}
	_ = json.NewEncoder(os.Stdout).Encode(struct {
		Identity stamp.Identity
		Env      []string
	}{id, env})
}
