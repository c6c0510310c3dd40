package trailer

import (
	"cmp"
	"strings"
)

// commentPrefix returns what starts the lines that git will remove from the
// message, or "" if it will remove none, as in: git commit -m "#12 is fixed".
func (c *Commit) commentPrefix(text string) (string, error) {
	prefix, err := c.git.Pipe("\n", "stripspace", "--comment-lines") // an empty line comes back as the prefix alone
	if err != nil {
		return "", err
	}
	if strings.EqualFold(cmp.Or(c.setting("core.commentstring"), c.setting("core.commentchar")), "auto") {
		prefix = chosenPrefix(text)
	}
	// git tells a hook that no editor will open by naming ":" as the editor. The user
	// may have named it too, and then the file has git's instructions in it.
	instructed := strings.Contains(text, "\n"+prefix+"\n") || strings.Contains(text, "\n"+prefix+scissors)
	edited := c.git.Env["GIT_EDITOR"] != ":" || instructed
	// git looks for trailers above its list of conflicts, even where that stays in the message.
	usersText := c.Source == "message" || c.Source == "commit" || c.Source == "merge" && !strings.Contains(text, "\n"+prefix+" Conflicts:\n")
	if usersText && !edited && c.setting("commit.cleanup") != "strip" {
		return "", nil
	}
	return prefix, nil
}

// setting returns the value that counts, which is the last.
func (c *Commit) setting(name string) string {
	values := c.settings[name]
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// chosenPrefix returns the character that git chose under core.commentChar=auto.
// git tells no one, but its comments end the file, or end at the scissors.
func chosenPrefix(text string) string {
	above, _, _ := strings.Cut(text, scissors)
	above = strings.TrimRight(above, "\n")
	last := above[strings.LastIndexByte(above, '\n')+1:]
	if strings.IndexAny(last, "#;@!$%^&|:") == 0 {
		return last[:1]
	}
	return "#"
}
