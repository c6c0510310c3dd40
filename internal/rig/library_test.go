//go:build linux

package rig

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentid/agentid/internal/testkit"
	"github.com/agentid/agentid/stamp"
)

// buildImporter builds testdata/importer in a module that requires this one.
func buildImporter(bin string) error {
	dir := filepath.Join(bin, "module")
	root, err := filepath.Abs("../..")
	if err := cmp.Or(err, os.CopyFS(dir, os.DirFS("testdata/importer"))); err != nil {
		return err
	}
	cmd := exec.Command("sh", "-ec", `cp "$1/go.sum" . && go mod init importer && go mod edit -replace "$2=$1" -require "$2@v0.0.0" && CGO_ENABLED=0 go build -trimpath -mod=mod -o ..`,
		"sh", root, "github.com/agentid/agentid")
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func TestLibraryGivesTheCommandsAnswer(t *testing.T) {
	t.Parallel()
	for _, chain := range [][2]*harness{{claude, codex}, {codex, claude}} {
		t.Run(chain[0].id, func(t *testing.T) {
			w := newWorld(t)
			outer, inner := w.open(chain[0]), w.open(chain[1])
			w.write("~/.agents/env.toml", "unset = ['DO_NOT_TRACK']\nenv.WHO = '${AGENTS_HARNESS}'\n")
			w.write("~/.agents/adapters/a.toml", "[harness.codex]\nvendor = 'azure'\n[harness.my-bot]\nstrong = [{type = 'env_true', name = 'BOT'}]\n")
			w.write("ask.sh", os.Getenv(binVar)+"/importer > $1.library; agentid detect --json > $1.command; agentid exec -- env -0 > $1.env")
			inner.Script(Step{Command: "sh ask.sh inner"})
			w.write("inner.sh", inner.line(inner.pick(1)))
			outer.run(Step{Command: "sh ask.sh outer"}, Step{Command: "sh inner.sh"})
			w.sh("BOT=1 sh ask.sh bot")
			for name, want := range map[string]string{"outer": outer.id + outer.models[0], "inner": inner.id + inner.models[1], "bot": "my-bot"} {
				library := gjson.Parse(testkit.Read(t, w.path(name+".library")))
				command := gjson.Parse(testkit.Read(t, w.path(name+".command")))
				if library.Get("Identity|@ugly").Raw != command.Get("@ugly").Raw || command.Get("harness").Str+command.Get("model").Str != want {
					t.Errorf("%s: the library says %s, and the command %s", name, library.Get("Identity"), command)
				}
				var entries []string
				for _, entry := range library.Get("Env").Array() {
					entries = append(entries, entry.Str)
				}
				if env := stamp.NewEnv(entries); !maps.Equal(env, w.saw(name+".env")) || env["WHO"] != command.Get("harness").Str {
					t.Errorf("%s: Environ gave %v, and exec %v", name, env, w.saw(name+".env"))
				}
			}
		})
	}
}

// Other detectors see no marker of Codex's here, only what agentid wrote.
func TestOtherDetectorsReadTheStamp(t *testing.T) {
	w := newWorld(t)
	w.write("detect.mjs", `import { agent } from "std-env"; import { determineAgent } from "@vercel/detect-agent";
console.log(agent, (await determineAgent()).agent?.name);`)
	w.sh("ln -s " + os.Getenv(harnessesVar) + "/node_modules .")
	for _, id := range []string{"codex", "kilo-code"} {
		if got := w.sh("agentid exec --harness " + id + " -- node detect.mjs"); got != id+" "+id+"\n" {
			t.Errorf("%s: got %q", id, got)
		}
	}
}
