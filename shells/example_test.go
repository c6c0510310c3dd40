package shells_test

import (
	"fmt"

	"github.com/agentid/agentid/shells"
)

func Example() {
	for _, name := range []string{"bash", "fish", "pwsh", "json"} {
		dialect, _ := shells.Find(name)
		text, _ := dialect.Format([]shells.Change{{Name: "WHO", Value: "Seán"}})
		fmt.Print(text)
	}
	// Output:
	// export WHO='Seán'
	// set -gx WHO 'Seán'
	// $env:WHO = ('Se{0}n' -f [char]0xE1)
	// {"WHO":"Seán"}
}
