//go:build !linux

package main

import "os"

// peakKiB returns 0, which stands for not measured.
func peakKiB(*os.ProcessState) int64 { return 0 }

func processor() string { return unknownProcessor }
