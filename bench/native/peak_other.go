//go:build !linux

package native

import "os"

// PeakKiB returns 0, which stands for not measured.
func PeakKiB(*os.ProcessState) int64 { return 0 }
