// Fencepost finds the borders in a Go program's behaviour and tests exactly there.
// Run "fencepost --help" for its commands.
package main

import (
	"os"

	"github.com/fencepost-go/fencepost/internal/cli"
)

// run is replaced in a build with the tag profile.
var run = cli.Main

func main() {
	go paceCollector()
	os.Exit(run())
}
