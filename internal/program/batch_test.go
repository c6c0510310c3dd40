package program

import "testing"

func TestBatchCommandLine(t *testing.T) {
	got, _ := batchCommandLine(`C:\a b\x.cmd`, []string{`a"&calc`, `%PATH%`, `dir\`, `\"`, ""})
	if want := `cmd.exe /e:on /v:off /d /s /c ""C:\a b\x.cmd" "a""&calc" "%%cd:~,%PATH%%cd:~,%" "dir\\" "\\""" """`; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	if _, err := batchCommandLine("x.cmd", []string{"a\nb"}); err == nil {
		t.Error("a second line would have run as a command")
	}
}
