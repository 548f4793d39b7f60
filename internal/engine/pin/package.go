package pin

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/engine/scope"
	"github.com/fencepost-go/fencepost/internal/native/floor"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/native/transient"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/effect"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/source/load"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// packageState is what the jobs of one package share.
type packageState struct {
	*scope.Scope
	pkg *load.Package
	// binary makes the native build, or waits for it.
	binary    func() (*runner.Binary, error)
	isBuilt   atomic.Bool
	constants map[*types.Var]bool
	// testSyntax holds the user's own tests, whose literals are hints.
	testSyntax []*ast.File
	// setAtStart holds the names that those assign to before any test runs.
	setAtStart map[string]bool

	mu   sync.Mutex
	idle []*interp.Machine
}

// Each gives a job to each runnable target of a package, several at once. Work gets
// the target's index, and its results count only if the job's Err is then nil, and in the
// end the target's Entry is not unfinished.
// Whatever goes wrong is kept to the target's Entry, but for the end of the context.
func Each(ctx context.Context, s *scope.Scope, pkg *load.Package, targets []*Target, work func(i int, j *Job)) error {
	var runnable []int
	for i, t := range targets {
		if t.Runnable() {
			runnable = append(runnable, i)
		} else {
			s.Progress.Done()
		}
	}
	if len(runnable) == 0 {
		return ctx.Err()
	}
	defer debuglog.Phase(ctx, "functions")()
	search, stop := scope.UntilCutoff(ctx)
	defer stop()
	givesUp := func(t *Target) bool {
		why, yes := scope.GivesUp(ctx, pkg.Path)
		if yes {
			t.Entry.Status, t.Entry.Reason, t.Entry.Hint = report.Partial, why, ""
		}
		return yes
	}
	w := newPackageState(search, s, pkg, targets, runnable)
	// A lone package explores while it compiles, unless that would stretch a short time limit.
	// One of a group leaves the cores to the others.
	if runner.InGroup(ctx) || s.Timeout < 10*time.Second {
		_, _ = w.binary()
		scope.AwaitTurn(search)
	}
	var group sync.WaitGroup
	done := map[*Target]chan struct{}{}
	for _, awaits := range []bool{false, true} {
		for built, i := range runnable {
			t := targets[i]
			if awaits != (t.isNeeded != nil) {
				continue
			}
			for _, other := range t.after {
				if done[other] != nil {
					<-done[other]
				}
			}
			isNeeded, ended := !awaits || t.isNeeded(), make(chan struct{})
			done[t] = ended
			s.Cores <- struct{}{}
			group.Go(func() {
				defer close(ended)
				defer func() { <-s.Cores }()
				if isNeeded && !givesUp(t) {
					w.run(search, t, built, func(j *Job) { work(i, j) })
				}
				if !isNeeded || !givesUp(t) {
					s.Progress.Done()
				}
			})
		}
	}
	group.Wait()
	// A job that never asked for the build has not been held to the compiled code.
	if binary, err := w.binary(); err == nil {
		binary.Remove()
	} else {
		transient.Note(ctx)
		for _, i := range runnable {
			if !givesUp(targets[i]) {
				targets[i].Entry.Stop(report.Error, reason.Fault.Of(err.Error()))
			}
		}
	}
	return ctx.Err()
}

func newPackageState(ctx context.Context, s *scope.Scope, pkg *load.Package, targets []*Target, runnable []int) *packageState {
	spec := runner.Spec{
		Dir: pkg.Dir, ImportPath: pkg.Path, Name: pkg.Name,
		Tags: s.Tags, TestFiles: pkg.Hidden(), Index: pkg.Sites, Fences: instrument.Fences{}, Hooks: pkg.Hooks, Additions: map[string]string{},
		Overlay: s.Prog.Overlay, Watched: floor.Packages(s.Prog, pkg.Types),
	}
	for _, file := range pkg.Files {
		if file.Harness != "" {
			spec.Additions[file.Path] = file.Harness
		}
	}
	var natives []*types.Func
	for _, i := range runnable {
		natives = append(natives, targets[i].call.Native)
		spec.Funcs = append(spec.Funcs, runner.Func{Object: targets[i].call.Native, Signature: targets[i].Signature})
		spec.Fences.Add(targets[i].summary.Fences)
	}
	if players := pkg.PlayersAmong(natives); players != "" {
		spec.Additions[filepath.Join(pkg.Dir, load.StoryFile)] = players
	}
	w := &packageState{Scope: s, pkg: pkg, constants: effect.Constants(pkg), testSyntax: pkg.ParseOwnTests()}
	w.setAtStart = setByTests(pkg, w.testSyntax)
	w.binary = sync.OnceValues(func() (*runner.Binary, error) {
		ctx, end := debuglog.Task(ctx, "probes of "+pkg.Path)
		defer end()
		defer w.isBuilt.Store(true)
		return runner.Build(ctx, s.Scratch, spec)
	})
	return w
}

// run does one function, given its place in the native build.
func (w *packageState) run(ctx context.Context, t *Target, built int, work func(*Job)) {
	defer func() {
		if r := recover(); r != nil {
			transient.Note(ctx)
			t.Entry.Stop(report.Error, reason.OwnPanic.Of(fmt.Sprint(r)))
		}
	}()
	ctx, end := debuglog.Task(ctx, w.pkg.Name+"."+t.Name)
	defer end()
	ctx, cancel := w.withTimeout(ctx)
	defer cancel()
	machine := w.takeMachine()
	j := newJob(ctx, w, t, machine, built)
	defer j.Executor.close()
	work(j)
	t.noteRuns(ctx, machine)
	w.returnMachine(machine)
	if t.Entry.Hint = t.hintFor(t.Entry.Reason); j.Err() != nil || ctx.Err() != nil {
		transient.Note(ctx)
	}
	switch err := j.Err(); {
	case err == nil:
	case errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		t.Entry.Stop(report.Partial, reason.Timeout)
		w.Progress.Warn(fmt.Sprintf("%s: %s took longer than --timeout %v", t.Entry.Position, t.Name, w.Timeout))
	default:
		if why := reason.FromError(err, reason.Fault); why.Is(reason.Uninitialised) {
			t.Entry.Stop(report.Skipped, why)
		} else {
			t.Entry.Stop(report.Error, why)
		}
	}
}

// withTimeout starts the native build, if need be, and counts a job's time from the end of that.
func (w *packageState) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if w.isBuilt.Load() {
		return context.WithTimeout(ctx, w.Timeout)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		_, _ = w.binary()
		select {
		case <-time.After(w.Timeout):
			cancel(context.DeadlineExceeded)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

func (w *packageState) takeMachine() *interp.Machine {
	w.mu.Lock()
	defer w.mu.Unlock()
	if last := len(w.idle) - 1; last >= 0 {
		machine := w.idle[last]
		w.idle = w.idle[:last]
		return machine
	}
	machine := interp.New(w.Prog, w.pkg, w.constants)
	machine.Distrust(w.setAtStart, reason.SetByTests)
	return machine
}

func (w *packageState) returnMachine(machine *interp.Machine) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = append(w.idle, machine)
}
