package edit

import (
	"errors"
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

var errWriting = errors.New("another program is writing it")

// readAtRest reads a file once no program has it open for writing. If cautious, it
// also waits out a quiet period after the last change, where the file is empty or
// the system cannot say who has it open.
func readAtRest(path string, cautious bool) (snapshot, error) {
	for start := time.Now(); time.Since(start) < writerTimeout; time.Sleep(5 * time.Millisecond) {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return readFile(path) // which says what is wrong
		}
		release, err := keepWritersOut(path)
		if errors.Is(err, errWriting) {
			release()
			continue
		}
		sure := err == nil
		file, err := readFile(path)
		release()
		recent := changedWithin(path, quietPeriod)
		if !cautious || !recent || sure && file.content != "" {
			return file, err
		}
	}
	return snapshot{}, fault.At(path, 0, "%w", errWriting).Try("try again when that program has finished")
}

func changedWithin(path string, period time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < period
}
