// Package gen writes boundary tests.
//
// A package goes through four stages. Planning reads the tests that are there,
// picks the functions, and gives each border to one of them. Searching gathers
// candidate inputs for a function, from the explorer and then from the native
// hunt, and an oracle vets each: the compiled code gives the outcome, and the
// interpreter must agree. Choosing keeps the fewest rows that meet every need, old
// rows first, and tidies the new ones. Writing runs the new tests against the
// package as it really is, and only then replaces the files.
//
// The search never looks at the old rows, so a second run finds what the first
// did, sees that it is already there, and changes nothing.
package gen

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fencepost-go/fencepost/internal/interp"
	"github.com/fencepost-go/fencepost/internal/program"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/solve"
)

// Options says what to generate.
type Options struct {
	// Dir is the absolute folder in which patterns, and positions, are taken.
	Dir      string
	Patterns []string
	Tags     string
	// Func, where set, picks functions whether or not they have borders.
	Func *regexp.Regexp
	All  bool
	// Shard is the one of so many Shards, from 1, whose source files are done.
	Shard, Shards int

	// Preview reports the changes to files, and makes none.
	Preview bool
	// Accept replaces the rows whose outcomes have changed.
	Accept bool

	Solver solve.Options
	// Timeout bounds the time for one function. Zero means no bound.
	Timeout time.Duration
	Jobs    int

	Progress Progress
}

// Progress hears of the work, from any goroutine.
type Progress interface {
	// Start gives the number of functions, and Done follows each.
	Start(functions int)
	Done()
	Warn(message string)
}

// generation is one run of the command.
type generation struct {
	Options
	prog    *program.Program
	scratch string
	// cores has a slot for each job.
	cores chan struct{}
}

// Run generates tests. An error means that the code could not be loaded, a file
// could not be written, or the context ended.
func Run(ctx context.Context, opts Options) (*report.Gen, error) {
	prog, err := program.Load(ctx, program.Config{Dir: opts.Dir, Patterns: opts.Patterns, Tags: opts.Tags, StandIns: interp.StandIns})
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "fencepost-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	g := &generation{Options: opts, prog: prog, scratch: scratch, cores: make(chan struct{}, opts.Jobs)}

	plans, functions := g.planAll()
	g.Progress.Start(functions)
	group, ctx := errgroup.WithContext(ctx)
	// One package more than jobs keeps the cores busy while another compiles.
	group.SetLimit(opts.Jobs + 1)
	for _, p := range plans {
		group.Go(func() error { return p.carryOut(ctx) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	result := &report.Gen{Schema: report.Schema, Functions: []report.Function{}, Files: []report.File{}}
	for _, p := range plans {
		for _, t := range p.targets {
			result.Functions = append(result.Functions, t.report)
		}
		result.Files, result.Passed = append(result.Files, p.files...), result.Passed+p.passed
	}
	return result, nil
}

func (p *plan) carryOut(ctx context.Context) error {
	if err := p.analyse(ctx); err != nil {
		return err
	}
	if err := p.verify(ctx); err != nil {
		return err
	}
	return p.write(ctx)
}

// short returns a path, or a position, relative to Dir if it lies within.
func (g *generation) short(path string) string {
	return strings.TrimPrefix(path, g.Dir+string(filepath.Separator))
}
