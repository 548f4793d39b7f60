// Bench measures how many border shifts the tests written by fencepost catch in
// real code, and how long they take to write. Run it with "go run ./bench".
// With -audit, it measures how right and how fast fencepost audit is instead.
// With -types, it sets the tests of five types with state beside their own.
// With -diff, it runs fencepost diff on each mutant that those tests catch.
// With -cache, it times the cache, and checks it with shards and a kill.
// With -more, it measures ten other packages. With -fuzz, it also measures fuzzing.
// With -service, it measures the example service. With -scale, it measures how time grows with code.
//
// It judges from outside: it runs the fencepost binary on packages copied from
// the installed Go, and compiles each shift as an edit of their source. It exits
// with 1 if a generated file fails a check, and with 2 if it cannot measure.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/launch"
	"github.com/fencepost-go/fencepost/bench/mutant"
	"github.com/fencepost-go/fencepost/bench/native"
)

type options struct {
	work, packages, tests, binary, gremlins, strategy                                         string
	audit, fuzz, more, cache, diff, types, service, scale, survivors, noDeterminism, separate bool
}

// A result is all that was measured for one package.
type result struct {
	target
	generation generation
	problems   []error // the checks that failed
	funcs      int
	shifts     []*mutant.Shift
	verdicts   []native.Verdict
	fuzzing    *fuzzing
}

var errChecks = errors.New("some checks failed")

func main() {
	var opts options
	flag.StringVar(&opts.work, "work", "", "keep the work in `folder`, and reuse the corpus laid out there")
	flag.StringVar(&opts.packages, "packages", "", "measure only these comma-separated `names`, such as path,utf8")
	flag.StringVar(&opts.tests, "tests", "", "judge the tests in `folder`/PACKAGE instead of generating; \"upstream\" means the packages' own")
	flag.StringVar(&opts.binary, "fencepost", "", "measure this `binary` instead of building one")
	flag.StringVar(&opts.strategy, "strategy", "lean", "generate with the strategy of this `name`")
	flag.BoolVar(&opts.survivors, "survivors", false, "list the shifts that no test catches")
	flag.BoolVar(&opts.noDeterminism, "no-determinism", false, "skip the checks that generating again gives the same bytes")
	flag.BoolVar(&opts.separate, "separate", false, "build each mutant on its own: slower, and a check on the bundled builds")
	flag.BoolVar(&opts.audit, "audit", false, "measure fencepost audit, on the packages that have tests of their own")
	flag.BoolVar(&opts.diff, "diff", false, "measure fencepost diff, on the mutants that the tests catch")
	flag.BoolVar(&opts.cache, "cache", false, "time a cached run against a cold one, and check shards and a kill")
	flag.BoolVar(&opts.fuzz, "fuzz", false, "also measure go test -fuzz, at 2 s a function")
	flag.BoolVar(&opts.more, "more", false, "measure the second corpus, beside its packages' own tests")
	flag.BoolVar(&opts.types, "types", false, "measure the types with state, beside their packages' own tests")
	flag.BoolVar(&opts.service, "service", false, "measure the service in examples/orders")
	flag.BoolVar(&opts.scale, "scale", false, "time gen beside go test, and on code of growing size")
	flag.StringVar(&opts.gremlins, "gremlins", "", "with -audit, race gremlins on only these comma-separated `names`, or on \"none\"")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	launch.Main("bench", errChecks, func(ctx context.Context) error { return run(ctx, opts) })
}

func run(ctx context.Context, opts options) (err error) {
	if opts.work == "" {
		if opts.work, err = os.MkdirTemp("", "fencepost-bench"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(opts.work)) }()
	}
	listing := "dev.txt"
	switch {
	case opts.types:
		listing = "types.txt"
	case opts.more:
		listing = "more.txt"
	case opts.service:
		listing = serviceListing
	}
	w, err := openWorkspace(ctx, opts.work, listing)
	if err != nil {
		return err
	}
	targets, err := w.targets(opts.packages)
	if err != nil {
		return err
	}
	if opts.audit {
		return runAudit(ctx, w, opts, targets)
	}
	if opts.scale {
		return runScale(ctx, w, opts)
	}
	if opts.cache {
		return runCache(ctx, w, opts, targets)
	}
	results := make([]*result, len(targets))
	for i, t := range targets {
		results[i] = &result{target: t}
	}

	var module string
	if opts.tests != "" {
		module, err = w.withTests("given", opts.tests, targets)
	} else {
		module, err = generateAll(ctx, w, opts, results)
	}
	if err != nil {
		return err
	}
	for _, r := range results {
		if err := r.judge(ctx, module, opts.separate); err != nil {
			return err
		}
	}

	if opts.diff {
		return runDiff(ctx, w, opts, results)
	}
	if opts.fuzz {
		if module, err = w.freshCopy("fuzzed"); err != nil {
			return err
		}
		for _, r := range results {
			if err := r.fuzz(ctx, module); err != nil {
				return err
			}
		}
	}
	if opts.types || opts.more {
		if err := compareWithOwn(ctx, os.Stdout, w, results, opts.survivors); err != nil {
			return err
		}
	}
	if err := report(os.Stdout, results, opts); err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r *result) bool { return len(r.problems) > 0 }) {
		return errChecks
	}
	return nil
}

// judge finds the package's shifts and their verdicts. Tests that do not pass
// unshifted are a problem of that package, and catch nothing.
func (r *result) judge(ctx context.Context, module string, separate bool) error {
	start := time.Now()
	dir := filepath.Join(module, r.name)
	funcs, err := mutant.Load(dir, r.match)
	if err != nil {
		return err
	}
	r.funcs = len(funcs)
	for _, fn := range funcs {
		r.shifts = append(r.shifts, fn.Shifts...)
	}
	if r.verdicts, err = native.Judge(ctx, dir, r.shifts, separate); err != nil {
		r.problems = append(r.problems, fmt.Errorf("shifts not judged: %w", err))
		r.verdicts = nil
	}
	progress(r.name, fmt.Sprintf("judged %d shifts", len(r.verdicts)), start)
	return ctx.Err()
}

func progress(subject, done string, start time.Time) {
	fmt.Fprintf(os.Stderr, "%s: %s in %.1f s\n", subject, done, time.Since(start).Seconds())
}
