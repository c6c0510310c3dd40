package edit

import (
	"strings"
	"testing"

	"github.com/agentid/agentid/internal/testkit"
)

func TestQuotedMarkersAreText(t *testing.T) {
	b := Block{Name: "b", Body: "new\n", Markdown: true}
	const begin, end = "<!-- agentid:begin b -->", "<!-- agentid:end b -->"
	for _, text := range []string{
		"Look for `" + begin + "` and " + end + ".\n",
		"> " + begin + "\n    " + end + "\n",
		"```\n" + begin + "\nmine\n" + end + "\n```\n",
		"~~~~ md\n" + begin + "\n~~~~\n",
		"```\nnever closed\n",
	} {
		d := newDoc(text)
		for range 2 {
			testkit.Check(t, d.SetBlock(b))
		}
		if want := text + begin + "\nnew\n" + end + "\n"; d.Text != want {
			t.Errorf("got %q, want %q", d.Text, want)
		}
	}
}

func TestLostMarker(t *testing.T) {
	d := newDoc("a\n# agentid:begin b\nmine\n")
	if err := d.SetBlock(Block{Name: "b"}); err == nil || !strings.HasPrefix(err.Error(), "f:2: ") {
		t.Errorf("got %v", err)
	}
}

func FuzzBlock(f *testing.F) {
	f.Add("", "x\n", false, false)
	f.Add("\r", "x", false, false)
	f.Add("#!/bin/sh\r\nno newline", "x\n", false, true)
	f.Add("#!/bin/sh", "x\n", false, true)
	f.Add("```\nopen", "```go\ncode\n```\n", true, false)
	f.Add("a", "# agentid:end b\n", false, false)
	f.Fuzz(func(t *testing.T, text, body string, markdown, top bool) {
		b := Block{Name: "b", Body: body + "\n", Markdown: markdown, Top: top && !markdown}
		d := newDoc(text)
		if d.HasBlock(b) {
			return
		}
		if d.SetBlock(b) != nil {
			if d.Text != text {
				t.Errorf("refused, yet changed to %q", d.Text)
			}
			return
		}
		once := d.Text
		if err := d.SetBlock(b); err != nil || d.Text != once {
			t.Fatalf("once %q, twice %q: %v", once, d.Text, err)
		}
		if err := d.RemoveBlock(b); err != nil || d.Text != text {
			t.Errorf("%q came back as %q: %v", text, d.Text, err)
		}
	})
}
