package main

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/fencepost-go/fencepost/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"fencepost": withTwoJobs(main), "exits": withTwoJobs(exits)})
}

// withTwoJobs keeps fencepost itself concurrent, whatever the programs that it starts are given.
func withTwoJobs(command func()) func() {
	return func() {
		runtime.GOMAXPROCS(2)
		command()
	}
}

// exits is "exits CODE fencepost ARGS...", which fails on any other exit code.
func exits() {
	want := os.Args[1]
	os.Args = os.Args[2:]
	if got := strconv.Itoa(cli.Main()); got != want {
		fmt.Fprintf(os.Stderr, "exit code %s, want %s\n", got, want)
		os.Exit(1)
	}
}

func TestScripts(t *testing.T) {
	params := testscript.Params{
		Dir: "testdata", RequireUniqueNames: true, Setup: setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"await": await, "sharded": sharded, "replace": replace},
	}
	if err := gotooltest.Setup(&params); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, params)
}
