//go:build !linux && !darwin && !windows

package ancestry

const keepsDeadParents = false

type table struct{}

func newTable() table { return table{} }

func (table) read(int) (p Process, parent int, ok bool) { return p, 0, false }
