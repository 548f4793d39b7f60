// Fencepost finds the borders in a Go program's behaviour and tests exactly there.
// Run "fencepost --help" for its commands.
package main

import (
	"os"
	"runtime"

	"github.com/fencepost-go/fencepost/internal/cli"
)

// ballastSize spaces out collections while the heap is small, as a search makes much garbage
// and keeps little. A higher GOGC would also multiply a large heap.
const ballastSize = 64 << 20

func main() {
	// It is never touched, so it takes no real memory.
	ballast := make([]byte, ballastSize)
	code := cli.Main()
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
