package shells

import (
	"strings"

	"github.com/tidwall/gjson"
)

// One object, with null for a variable to unset. Nushell loads it.
var jsonObject = Dialect{
	name:     "json",
	aliases:  []string{"nu", "nushell"},
	programs: []string{"nu"},
	set: func(name, value string) string {
		return `"` + name + `":` + string(gjson.AppendJSONString(nil, value))
	},
	unset:         func(name string) string { return string(gjson.AppendJSONString(nil, name)) + ":null" },
	document:      func(members []string) string { return "{" + strings.Join(members, ",") + "}\n" },
	textOnly:      true,
	noComments:    true,
	unsetsAnyName: true,
}
