// Package harness is what the benchmarks share: their flags, a work folder, a fencepost binary,
// and the cost of a process.
//
// A benchmark judges from outside, through the binary and its JSON, unless it is marked as in
// process. The JSON is read into types of this package, so that an older binary can be measured too.
package harness

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// ErrFailed says that fencepost was measured, and failed a check.
var ErrFailed = errors.New("some checks failed")

// A Benchmark is one subcommand.
type Benchmark struct {
	Name, Summary string
	// Args names the arguments, if it takes any.
	Args string
	// InProcess says that it calls fencepost's packages, and so needs no binary.
	InProcess bool
	// Setup declares its own flags, and returns what runs once they are parsed.
	Setup func(*flag.FlagSet) Func
}

// A Func measures, and prints its figures.
type Func func(context.Context, *Env) error

// NoFlags is the Setup of a benchmark that has no flags of its own.
func NoFlags(run Func) func(*flag.FlagSet) Func { return func(*flag.FlagSet) Func { return run } }

// An Env is what a benchmark works with. Its paths are absolute.
type Env struct {
	// Project is the root of this repository, and Work a folder to write and delete in.
	Project, Work string
	// Fencepost is the binary to measure.
	Fencepost string
	Args      []string
}

// Run parses a benchmark's command line, and runs it.
func (b Benchmark) Run(ctx context.Context, args []string) (err error) {
	env, flags := &Env{}, flag.NewFlagSet(b.Name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&env.Work, "work", "", "keep the work in `folder`, and reuse what can be")
	if !b.InProcess {
		flags.StringVar(&env.Fencepost, "fencepost", "", "measure this `binary` instead of building one")
	}
	run := b.Setup(flags)
	// Flags may follow arguments.
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		env.Args = append(env.Args, flags.Arg(0))
	}
	usage := strings.TrimSpace("go run ./bench " + b.Name + " [flags] " + b.Args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Printf("%s.\n\nUsage: %s\n\n", b.Summary, usage)
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
		return err
	case err != nil:
		return fmt.Errorf("%w; -h lists the flags", err)
	case (b.Args == "") != (len(env.Args) == 0):
		return errors.New("usage: " + usage)
	}

	project, err := Output(ctx, ".", "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	env.Project = strings.TrimSpace(string(project))
	if env.Work == "" {
		if env.Work, err = os.MkdirTemp("", "fencepost-bench"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(env.Work)) }()
	}
	if err := env.openWork(); err != nil {
		return err
	}
	if !b.InProcess {
		if err := env.findBinary(ctx); err != nil {
			return err
		}
	}
	return run(ctx, env)
}

func (e *Env) findBinary(ctx context.Context) (err error) {
	if e.Fencepost == "" {
		// The suffix is for Windows, and does no harm elsewhere.
		e.Fencepost = filepath.Join(e.Work, "fencepost.exe")
		_, err = Output(ctx, e.Project, "go", "build", "-o", e.Fencepost, "./cmd/fencepost")
		return err
	}
	if e.Fencepost, err = filepath.Abs(e.Fencepost); err == nil {
		_, err = os.Stat(e.Fencepost)
	}
	return err
}
