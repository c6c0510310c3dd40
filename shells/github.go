package shells

import "strings"

// For the file that GitHub Actions names in GITHUB_ENV. It takes values without
// quotes, and has no way to unset a variable, so one is emptied instead.
var github = Dialect{
	name:       "github",
	set:        setInGitHub,
	unset:      func(name string) string { return name + "=" },
	textOnly:   true,
	noComments: true,
}

func setInGitHub(name, value string) string {
	if !strings.ContainsAny(value, "\r\n") {
		return name + "=" + value
	}
	// A value that held the delimiter could end itself, and set other variables.
	delimiter := "AGENTID_EOF"
	for strings.Contains(value, delimiter) {
		delimiter += "_" + delimiter
	}
	return name + "<<" + delimiter + "\n" + value + "\n" + delimiter
}
