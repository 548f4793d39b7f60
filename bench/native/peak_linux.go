package native

import (
	"os"
	"syscall"
)

// PeakKiB is the peak resident memory of the process or its largest child.
func PeakKiB(state *os.ProcessState) int64 {
	return int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // it is an int32 on 32-bit systems
}
