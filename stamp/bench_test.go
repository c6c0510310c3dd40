package stamp_test

import (
	"fmt"
	"testing"

	"github.com/agentid/agentid/stamp"
)

func BenchmarkResolve(b *testing.B) {
	for _, n := range []int{0, 20, 2000} {
		layer := stamp.Layer{Table: stamp.Table{Env: vars{}}}
		for i := range n {
			layer.Env[fmt.Sprint("V", i)] = "for ${AGENTS_HARNESS}"
		}
		stamped, _ := apply(stamp.Env{"CODEX_CI": "1", "OPENAI_MODEL": "m"}, layer)
		b.Run(fmt.Sprint(n, "-variables"), func(b *testing.B) {
			for b.Loop() {
				apply(stamped, layer)
			}
		})
	}
}
