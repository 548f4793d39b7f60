package gen

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"sync"

	"github.com/fencepost-go/fencepost/internal/effect"
	"github.com/fencepost-go/fencepost/internal/interp"
	"github.com/fencepost-go/fencepost/internal/replay"
	"github.com/fencepost-go/fencepost/internal/report"
)

// workshop is what the jobs of one package share.
type workshop struct {
	*plan
	// binary waits for the native build, which runs beside the first searches.
	binary    func() (*replay.Binary, error)
	constants map[*types.Var]bool
	// testSyntax holds the user's own tests, whose literals are hints.
	testSyntax []*ast.File

	mu   sync.Mutex
	idle []*interp.Machine
}

// analyse finds the rows of every target. Only the end of the context is an error.
func (p *plan) analyse(ctx context.Context) error {
	var runnable []*target
	for _, t := range p.targets {
		if t.report.Status == report.Skipped {
			p.Progress.Done()
		} else {
			runnable = append(runnable, t)
		}
	}
	if len(runnable) == 0 {
		return ctx.Err()
	}
	w := p.newWorkshop(ctx, runnable)
	var group sync.WaitGroup
	group.Go(func() { _, _ = w.binary() })
	for i, t := range runnable {
		p.cores <- struct{}{}
		group.Go(func() {
			defer func() { <-p.cores }()
			w.work(ctx, t, i)
			p.Progress.Done()
		})
	}
	group.Wait()
	return ctx.Err()
}

func (p *plan) newWorkshop(ctx context.Context, runnable []*target) *workshop {
	spec := replay.Spec{
		Dir: p.pkg.Dir, ImportPath: p.pkg.Path, Name: p.pkg.Name, ModuleDir: p.pkg.ModuleDir, ModulePath: p.pkg.ModulePath,
		Tags: p.Tags, TestFiles: p.pkg.TestFiles, Index: p.pkg.Sites,
	}
	for _, t := range runnable {
		spec.Funcs = append(spec.Funcs, replay.Func{Object: t.Object, Signature: t.signature})
	}
	w := &workshop{plan: p, constants: effect.Constants(p.pkg)}
	w.binary = sync.OnceValues(func() (*replay.Binary, error) { return replay.Build(ctx, p.scratch, spec) })
	for _, path := range p.userTests {
		if file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution); err == nil {
			w.testSyntax = append(w.testSyntax, file)
		}
	}
	return w
}

// work does one function, and keeps whatever goes wrong to that function.
func (w *workshop) work(ctx context.Context, t *target, index int) {
	defer func() {
		if r := recover(); r != nil {
			t.stop(report.Error, fmt.Sprint("fencepost panicked: ", r))
		}
	}()
	if w.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, w.Timeout)
		defer cancel()
	}
	machine := w.takeMachine()
	err := newJob(ctx, w, t, machine).run(index)
	w.returnMachine(machine)
	switch {
	case err == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		t.stop(report.Partial, "was cut off by --timeout, and its test left as it was")
		w.Progress.Warn(fmt.Sprintf("%s: %s took longer than --timeout %v", t.report.Position, t.Name, w.Timeout))
	default:
		t.stop(report.Error, err.Error())
	}
}

func (w *workshop) takeMachine() *interp.Machine {
	w.mu.Lock()
	defer w.mu.Unlock()
	if last := len(w.idle) - 1; last >= 0 {
		machine := w.idle[last]
		w.idle = w.idle[:last]
		return machine
	}
	return interp.New(w.prog, w.pkg, w.constants)
}

func (w *workshop) returnMachine(machine *interp.Machine) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = append(w.idle, machine)
}
