package registry

import "golang.org/x/sys/unix"

const keepsDeadParents = false

type processTable struct{}

func newProcessTable() processTable { return processTable{} }

func (processTable) read(pid int) (p Process, parent int, ok bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return p, 0, false
	}
	start := info.Proc.P_starttime
	p = Process{
		PID:   pid,
		Start: uint64(start.Sec)*1e6 + uint64(start.Usec),
		Name:  unix.ByteSliceToString(info.Proc.P_comm[:]),
	}
	// Another user's arguments, such as those of login, are not ours to read.
	if raw, err := unix.SysctlRaw("kern.procargs2", pid); err == nil {
		p.Args = parseProcArgs(raw)
	}
	return p, int(info.Eproc.Ppid), true
}
