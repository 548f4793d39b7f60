// Bench measures fencepost. "go run ./bench" lists the benchmarks, and "go run ./bench NAME -h"
// explains one.
//
// It exits with 1 if fencepost fails a check, and with 2 if it cannot measure.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/fencepost-go/fencepost/bench/borders"
	"github.com/fencepost-go/fencepost/bench/cases"
	"github.com/fencepost-go/fencepost/bench/corpus"
	"github.com/fencepost-go/fencepost/bench/diff"
	"github.com/fencepost-go/fencepost/bench/harness"
	"github.com/fencepost-go/fencepost/bench/models"
	"github.com/fencepost-go/fencepost/bench/module"
	"github.com/fencepost-go/fencepost/bench/scale"
	"github.com/fencepost-go/fencepost/bench/sweep"
)

var benchmarks = []harness.Benchmark{
	module.Benchmark,
	corpus.Gen, corpus.Audit, corpus.Diff, corpus.Cache,
	cases.Benchmark, diff.Benchmark, scale.Benchmark, sweep.Benchmark,
	borders.Benchmark, models.Benchmark,
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) (exit int) {
	if len(args) == 0 || slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		fmt.Print(usage())
		return 0
	}
	at := slices.IndexFunc(benchmarks, func(b harness.Benchmark) bool { return b.Name == args[0] })
	if at < 0 {
		fmt.Fprintf(os.Stderr, "bench: there is no benchmark %q\n\n%s", args[0], usage())
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := benchmarks[at].Run(ctx, args[1:])
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	fmt.Fprintf(os.Stderr, "bench %s: %v\n", args[0], err)
	if errors.Is(err, harness.ErrFailed) {
		return 1
	}
	return 2
}

func usage() string {
	var list strings.Builder
	for _, b := range benchmarks {
		fmt.Fprintf(&list, "  %-13s %s\n", b.Name, b.Summary)
	}
	return "Usage: go run ./bench NAME [flags]\n\n" + list.String() + "\nAdd -h for a benchmark's flags. docs/benchmarks.md explains the figures.\n"
}
