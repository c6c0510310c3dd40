package edit

import (
	"io/fs"
	"time"

	"github.com/agentid/agentid/internal/fault"
	"github.com/agentid/agentid/internal/textfile"
)

const lockPatience = 30 * time.Second

// lock waits for other runs of agentid. The lock dies with its process.
func (s *Session) lock() (unlock func(), err error) {
	dir, mode := s.options.Dir, fs.FileMode(0o777)
	if s.options.Journal {
		mode = 0o700
	}
	for start := time.Now(); time.Since(start) < lockPatience; time.Sleep(2 * time.Millisecond) {
		// The holder may remove the folder, so it is made anew each time.
		if err := s.makeDir(dir, mode); err != nil {
			return nil, err
		}
		if unlock, err = tryLock(dir); unlock != nil || err != nil && !textfile.Missing(err) {
			return unlock, fault.In(dir, err)
		}
	}
	return nil, fault.At(dir, 0, "still locked after %v", lockPatience).Try("end the other agentid that is running")
}
