package registry

import (
	"bytes"
	"encoding/binary"
)

// parseProcArgs reads macOS's kern.procargs2: the argument count, the path of
// the executable, NUL padding, the arguments, and then the environment, which
// it leaves unread. It is built on every system so that every system tests it.
func parseProcArgs(raw []byte) (args []string) {
	if len(raw) < 4 {
		return nil
	}
	count := binary.NativeEndian.Uint32(raw)
	_, rest, _ := bytes.Cut(raw[4:], []byte{0})
	rest = bytes.TrimLeft(rest, "\x00")
	for ; count > 0 && len(rest) > 0; count-- {
		var arg []byte
		arg, rest, _ = bytes.Cut(rest, []byte{0})
		args = append(args, string(arg))
	}
	return args
}
