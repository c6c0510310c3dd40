package ancestry

import (
	"bytes"
	"strconv"
	"strings"
	"syscall"
)

const keepsDeadParents = false

// maxCommandLine bounds what is read of one process's arguments.
const maxCommandLine = 256 << 10

// table reads /proc with bare system calls and one buffer: package os would
// triple the cost, on every run of agentid.
type table struct{ buf []byte }

func newTable() *table { return &table{make([]byte, 2048)} }

func (t *table) read(pid int) (p Process, parent int, ok bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	p, parent, ok = parseStat(t.file(dir + "/stat"))
	if !ok {
		return p, 0, false
	}
	p.PID = pid
	if args := bytes.TrimRight(t.file(dir+"/cmdline"), "\x00"); len(args) > 0 {
		p.Args = strings.Split(string(args), "\x00")
	}
	return p, parent, true
}

// parseStat reads "PID (NAME) STATE PPID ...", where NAME may hold anything.
func parseStat(stat []byte) (p Process, parent int, ok bool) {
	const parentField, startField = 1, 19 // counted from STATE
	open, closing := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
	if open < 0 || closing < open {
		return p, 0, false
	}
	p.Name = string(stat[open+1 : closing])
	i := 0
	for field := range bytes.FieldsSeq(stat[closing+1:]) {
		switch i {
		case parentField:
			parent, _ = strconv.Atoi(string(field))
		case startField:
			p.Start, _ = strconv.ParseUint(string(field), 10, 64)
			return p, parent, true
		}
		i++
	}
	return p, 0, false
}

// file returns a file's content, valid until the next call.
func (t *table) file(path string) []byte {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd)
	for size := 0; ; t.buf = append(t.buf, make([]byte, 3*len(t.buf))...) {
		n, err := syscall.Read(fd, t.buf[size:])
		if err != nil {
			return nil
		}
		// These files fill the buffer unless they end, so a short read is the last.
		if size += n; size < len(t.buf) || size >= maxCommandLine {
			return t.buf[:size]
		}
	}
}
