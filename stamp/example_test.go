package stamp_test

import (
	"fmt"
	"log"
	"os/exec"

	"github.com/agentid/agentid/stamp"
)

func ExampleResolve() {
	env := stamp.NewEnv([]string{"PI_CODING_AGENT=true", "PI_MODEL=qwen3", "AGENT=1"}) // or os.Environ()
	result, _ := stamp.Resolve(stamp.Request{Env: env})
	stamped := result.Env()
	fmt.Println(stamped["AGENTS_HARNESS"], stamped["AGENTS_MODEL"], result.ModelSource, result.Pins)
	// Output: pi qwen3 live [AGENT]
}

func ExampleCurrent() {
	id, err := stamp.Current()
	if err != nil {
		log.Print(err) // an adapter file is broken; id is the answer without it
	}
	if id.Agent {
		fmt.Println(id.Harness, id.Model, id.Session)
	}
}

func ExampleEnviron() {
	env, err := stamp.Environ()
	if err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command("git", "commit")
	cmd.Env = env
}
