package stamp_test

import (
	"fmt"

	"github.com/agentid/agentid/stamp"
)

func ExampleResolve() {
	env := stamp.NewEnv([]string{"PI_CODING_AGENT=true", "PI_MODEL=qwen3", "AGENT=1"}) // or os.Environ()
	result, _ := stamp.Resolve(stamp.Request{Env: env})
	stamped := result.Env()
	fmt.Println(stamped["AGENTS_HARNESS"], stamped["AGENTS_MODEL"], result.ModelSource, result.Pins)
	// Output: pi qwen3 live [AGENT]
}
