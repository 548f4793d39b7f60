// Sweep runs "fencepost gen" over copies of the standard library and of this
// project's dependencies. Run it with "go run ./bench/sweep".
//
// It judges from outside, one run of the binary to a package. A crash, a hang, a
// stray file, 2 GB of memory, a dropped input and the status "error" are faults.
// It exits with 1 if there is one, and with 2 if it cannot measure. Beside the
// faults it reports the statuses, their commonest reasons and the borders pinned.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/fencepost-go/fencepost/bench/launch"
	"github.com/fencepost-go/fencepost/bench/native"
)

type options struct {
	work, binary, packages, skip string
	sample, reasons              int
	seed                         uint64
	budget, limit                time.Duration
	resume, apps                 bool
}

var errFaults = errors.New("there were faults")

func main() {
	var opts options
	flag.StringVar(&opts.work, "work", "", "keep the copies and gen's reports in `folder`, and reuse the copies")
	flag.StringVar(&opts.binary, "fencepost", "", "measure this `binary` instead of building one")
	flag.StringVar(&opts.packages, "packages", "", "only the packages that match `regexp`, such as ^std/encoding/ or ^dep/")
	flag.StringVar(&opts.skip, "skip", "^$", "leave out the packages that match `regexp`")
	flag.IntVar(&opts.sample, "sample", 0, "only `N` of those packages, picked at random")
	flag.Uint64Var(&opts.seed, "seed", 1, "the `number` that fixes the order of the packages, and so the sample")
	flag.DurationVar(&opts.budget, "budget", 0, "start no more packages after this long")
	flag.DurationVar(&opts.limit, "limit", time.Hour, "call a package hung after this long")
	flag.BoolVar(&opts.resume, "resume", false, "reuse the results that are in the work folder")
	flag.BoolVar(&opts.apps, "apps", false, "sweep the application code in apps.txt instead")
	flag.IntVar(&opts.reasons, "reasons", 20, "list the `N` commonest reasons")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	launch.Main("sweep", errFaults, func(ctx context.Context) error { return run(ctx, opts) })
}

func run(ctx context.Context, opts options) (err error) {
	wanted, err := regexp.Compile(opts.packages)
	if err != nil {
		return fmt.Errorf("-packages: %w", err)
	}
	skipped, err := regexp.Compile(opts.skip)
	if err != nil {
		return fmt.Errorf("-skip: %w", err)
	}
	if opts.work == "" {
		if opts.work, err = os.MkdirTemp("", "fencepost-sweep"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(opts.work)) }()
	}
	w, err := openWorkspace(ctx, opts.work, opts.apps)
	if err != nil {
		return err
	}
	if opts.binary == "" {
		opts.binary = filepath.Join(w.dir, "fencepost.exe")
		_, err = native.Output(ctx, w.project, "go", "build", "-o", opts.binary, "./cmd/fencepost")
	} else {
		opts.binary, err = filepath.Abs(opts.binary)
	}
	if err != nil {
		return err
	}
	names := slices.DeleteFunc(w.packages, func(name string) bool { return !wanted.MatchString(name) || skipped.MatchString(name) })
	if len(names) == 0 {
		return fmt.Errorf("no package matches %s", opts.packages)
	}
	// In a random order, a sweep that is cut short is a fair sample too.
	rand.New(rand.NewPCG(opts.seed, 0)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	if opts.sample > 0 {
		names = names[:min(opts.sample, len(names))]
	}
	results, err := w.sweep(ctx, opts, names)
	if err != nil {
		return err
	}
	code, err := readCode(ctx, w.module(), names[:len(results)])
	if err != nil {
		return err
	}
	s := summarise(results, code)
	if err := s.write(os.Stdout, opts.reasons); err != nil || len(s.faults) == 0 {
		return err
	}
	return errFaults
}

func (w *workspace) sweep(ctx context.Context, opts options, names []string) (results []*result, err error) {
	start := time.Now()
	for i, name := range names {
		if i > 0 && opts.budget > 0 && time.Since(start) > opts.budget {
			break
		}
		r, err := w.measure(ctx, opts, name)
		if err != nil {
			return nil, err
		}
		results = append(results, r)
		fmt.Fprintf(os.Stderr, "%d/%d %s: %d functions, %.0f s, %d MiB\n", i+1, len(names), name, len(r.Gen.Functions), r.Wall.Seconds(), r.PeakKiB>>10)
	}
	return results, nil
}
