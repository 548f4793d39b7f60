//go:build profile

package main

import (
	"log"
	"os"
	"runtime/pprof"

	"github.com/fencepost-go/fencepost/internal/cli"
)

// The profiler is kept behind a tag, since it would add to every user's binary.
func init() {
	run = func() int {
		file, err := os.CreateTemp("", "fencepost-*.prof")
		if err == nil {
			err = pprof.StartCPUProfile(file)
		}
		if err != nil {
			log.Fatal(err)
		}
		defer log.Print("the profile is in ", file.Name())
		defer pprof.StopCPUProfile()
		return cli.Main()
	}
}
