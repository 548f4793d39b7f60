package pin

import (
	"context"
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/seeds"
	"github.com/fencepost-go/fencepost/internal/source/testfile"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Job is the work on one function. It begins with Explore. After a failure its
// methods find nothing more, and Err says why.
type Job struct {
	*Target
	shared   *packageState
	ctx      context.Context
	explorer explore.Target
	executor *executor

	explored *explore.Result
	// equivalent holds the shifts that are proved to change nothing.
	equivalent map[border.Shift]bool
	// wanted are the smallest shifts to catch, and shifts all that inputs are judged by.
	wanted, shifts []border.Shift
	// best holds the input that meets each need best so far.
	best map[need]*Row
	rows []*Row
	// movers are the bit shifts that a test should exhaust.
	movers []*ast.BinaryExpr
	// hidesFaults says that a fault was excused for resting on a type's own state.
	hidesFaults bool
	// unfollowed are stories that fault where the interpreter cannot follow.
	unfollowed [][]value.Value
}

func newJob(ctx context.Context, w *packageState, t *Target, machine *interp.Machine, built int) *Job {
	t.widths, t.refusals = map[string]testfile.Width{}, map[border.ID]string{}
	sites := w.pkg.Sites.Sites
	j := &Job{
		Target: t, shared: w, ctx: ctx, explored: &explore.Result{}, equivalent: map[border.Shift]bool{}, best: map[need]*Row{},
		explorer: explore.Target{Machine: machine, Func: t.call.Entry, Signature: &t.Signature, Sites: sites, Solver: w.Solver},
		executor: &executor{
			ctx: ctx, summary: t.summary, sites: sites,
			subject: &interp.Subject{Machine: machine, Func: t.call.Entry, Signature: &t.Signature},
			open: func() (*runner.Session, error) {
				binary, err := w.binary()
				if err != nil {
					return nil, err
				}
				return binary.Session(built), nil
			},
		},
	}
	j.executor.onEffect = j.reportEffect
	if j.explorer.Excuses = j.excuses; t.Operations != nil {
		j.explorer.Seeds = t.Operations.Seeds(&t.Signature)
	}
	return j
}

// Err returns the job's first failure.
func (j *Job) Err() error { return j.executor.err }

// Dropped counts the inputs on which the interpreter and the compiler disagreed.
func (j *Job) Dropped() int { return j.executor.dropped }

// Explore searches the function's paths, and along the borders of some smallest
// shifts. It sets the status in the Entry.
func (j *Job) Explore(wanted []border.Shift) {
	j.wanted, j.shifts = wanted, slices.Clip(wanted)
	for _, helper := range j.helpers() {
		for _, shift := range Clamps(j.shared.Scope, j.shared.pkg, helper) {
			j.equivalent[shift] = true
		}
	}
	explored, err := j.explorer.Explore(j.ctx, j.openShifts())
	if j.executor.err = err; err != nil {
		return
	}
	j.explored, j.Entry.Status = explored, report.Complete
	j.executor.learn(explored)
	if j.Operations != nil && (!explored.NeverEnds || j.Signature.World != 0) {
		j.Entry.Stop(report.Partial, j.whyPartial())
	} else if explored.Partial != "" {
		j.Entry.Stop(report.Partial, explored.Partial)
	}
	j.reportEffect()
	for shift := range explored.Equivalent {
		j.equivalent[shift] = j.equivalent[shift] || j.provable(j.site(shift.Site))
	}
}

func (j *Job) site(id border.ID) *border.Site { return &j.explorer.Sites[id] }

// openShifts returns the wanted shifts that a better input could still catch.
func (j *Job) openShifts() []border.Shift {
	return slices.DeleteFunc(slices.Clone(j.wanted), func(shift border.Shift) bool {
		n := catching(shift)
		return j.equivalent[shift] || j.best[n] != nil && j.best[n].meets(n, rankOf(value.ByText))
	})
}

// seeds returns the inputs that the fuzzer starts from.
func (j *Job) seeds() [][]value.Value { return slices.Concat(j.explored.Inputs, j.explorer.Seeds) }

// fuzz gathers inputs: the explorer's, and then those that a search by trial finds
// for what is still open. It returns them all.
func (j *Job) fuzz(allSides bool) [][]value.Value {
	j.offer(j.explored.Inputs)
	request := fuzz.Request{Shifts: j.openShifts(), Seeds: j.seeds(), Effort: j.fuzzEffort(), Faults: allSides && j.Operations != nil}
	for _, site := range j.Sites {
		for _, holds := range []bool{false, true} {
			if allSides && j.hasSides(site) && j.best[taking(site.ID, holds)] == nil && !j.Unreachable(site) {
				request.Sides = append(request.Sides, border.Side{Site: site.ID, Holds: holds})
			}
		}
	}
	if len(request.Shifts)+len(request.Sides) == 0 && len(j.best) > 0 && !request.Faults {
		return request.Seeds
	}
	request.Hints = j.hints()
	found := j.executor.fuzz(request)
	j.offer(found)
	if request.Faults {
		j.noteFaults(found)
	}
	return slices.Concat(request.Seeds, found)
}

// approach finds the nearest point on each side of a border where no smallest
// shift gives one.
func (j *Job) approach(seeds [][]value.Value) {
	var wider []border.Shift
	for _, site := range j.Sites {
		reached := j.explored.Reached[site.ID] || j.best[taking(site.ID, true)] != nil || j.best[taking(site.ID, false)] != nil ||
			slices.ContainsFunc(site.Shifts, func(shift border.Shift) bool { return j.best[catching(shift)] != nil })
		for _, direction := range []int32{-1, 1} {
			if reached && !site.Routine && j.best[catching(border.Shift{Site: site.ID, By: direction})] == nil {
				wider = append(wider, site.Wider(direction)...)
			}
		}
	}
	if len(wider) > 0 {
		j.shifts = append(j.shifts, wider...)
		j.offer(j.executor.fuzz(fuzz.Request{Shifts: wider, Seeds: seeds, Effort: j.shared.Solver.Effort, Slowdown: 8}))
	}
}

// offer keeps the inputs that meet some need better than any before.
func (j *Job) offer(inputs [][]value.Value) {
	for _, args := range j.withPlainTexts(inputs) {
		r := j.Judge(args)
		var improved []need
		for n := range r.ranks {
			if r.beats(j.best[n], n) {
				improved = append(improved, n)
			}
		}
		if len(improved) > 0 && j.Trusts(r) {
			for _, n := range improved {
				j.best[n] = r
			}
		}
	}
}

// Judge runs an input natively, where that is safe.
func (j *Job) Judge(args []value.Value) *Row { return j.newRow(j.executor.judge(args, j.shifts)) }

// Trusts reports whether a row's outcome can be asserted on every machine.
func (j *Job) Trusts(r *Row) bool {
	return r.Outcome.Assertable() && j.executor.trusts(&r.Verdict) && j.isPortable(r) && !j.readsStartup(r)
}

func (j *Job) hints() fuzz.Hints {
	var files []*ast.File
	for _, file := range j.shared.pkg.Files {
		files = append(files, file.Syntax)
	}
	var decls []*ast.FuncDecl
	for _, helper := range j.helpers() {
		decls = append(decls, helper.Decl)
	}
	return seeds.Collect(files, j.shared.pkg.Info, decls, j.shared.testSyntax)
}
