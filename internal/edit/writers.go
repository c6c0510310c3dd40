package edit

import (
	"os"
	"time"

	"github.com/agentid/agentid/internal/fault"
)

// Many programs save a file by emptying it and writing it again. A file that is
// replaced in between loses all that they go on to write.
const (
	writerTimeout = 3 * time.Second
	quietPeriod   = 500 * time.Millisecond
)

// waitForWriters waits until no program has a file open for writing. If cautious,
// it also waits out a quiet period after the last change, where the file is empty
// or the system cannot say who has it open.
func waitForWriters(path string, cautious bool) error {
	for start := time.Now(); time.Since(start) < writerTimeout; time.Sleep(5 * time.Millisecond) {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return nil // reading it will say what is wrong
		}
		open, known := openForWriting(path)
		recent := time.Since(info.ModTime()).Abs() < quietPeriod
		suspect := cautious && recent && (info.Size() == 0 || !known)
		if !open && !suspect {
			return nil
		}
	}
	return fault.New("another program is writing it").Try("try again when that program has finished")
}
