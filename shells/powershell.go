package shells

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Invoke-Expression runs piped input a line at a time, and fails on a blank
// one. So each statement is one line, and no output is a comment.
var powershell = Dialect{
	name:     "powershell",
	aliases:  []string{"pwsh"},
	programs: []string{"pwsh", "powershell"},
	set:      func(name, value string) string { return "$env:" + name + " = " + QuotePowerShell(value) },
	unset:    func(name string) string { return "$env:" + name + " = $null" },
	document: func(statements []string) string {
		if len(statements) == 0 {
			return "# agentid: nothing to change\n"
		}
		return lines(statements)
	},
	textOnly: true,
}

// QuotePowerShell returns an expression, of printable ASCII alone, whose value
// is s. Anything else is unsafe: PowerShell decodes a program's output in the
// console's code page, and takes typographic quotes for quotes.
func QuotePowerShell(s string) string {
	printable := func(r rune) bool { return ' ' <= r && r <= '~' }
	s = strings.ReplaceAll(s, "'", "''")
	if !strings.ContainsFunc(s, func(r rune) bool { return !printable(r) }) {
		return "'" + s + "'"
	}
	// The format operator is the one fast way that Constrained Language Mode allows.
	var template strings.Builder
	var chars []string
	slots := map[uint16]string{}
	for _, unit := range utf16.Encode([]rune(s)) {
		switch r := rune(unit); {
		case r == '{' || r == '}':
			template.WriteString(string(r) + string(r))
		case printable(r):
			template.WriteRune(r)
		default:
			if slots[unit] == "" {
				slots[unit] = "{" + strconv.Itoa(len(chars)) + "}"
				chars = append(chars, fmt.Sprintf("[char]0x%X", unit))
			}
			template.WriteString(slots[unit])
		}
	}
	return "('" + template.String() + "' -f " + strings.Join(chars, ",") + ")"
}
