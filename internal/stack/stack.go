// Package stack grows the main goroutine's stack once, before other packages
// start.
//
// Left alone, the stack doubles several times in a run, each time from deep in
// some call. Every frame that is copied needs its function's tables paged in, which
// comes to a twentieth of a run. The package imports nothing that needs
// initialising, so Go initialises it early, while there is one frame to copy.
package stack

// touch is never set. It keeps the compiler from dropping the frame.
var touch int

func init() { grow() }

//go:noinline
func grow() {
	if touch > 0 {
		var frame [48 << 10]byte
		frame[touch] = 1
		touch = int(frame[touch/2])
	}
}
