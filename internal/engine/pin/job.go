package pin

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/native/runner"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Job is the work on one target. It begins with Explore, or with Faults.Check. After a failure its
// parts find nothing more, and Err says why.
type Job struct {
	*Target
	Executor *Executor
	Explorer *Explorer
	Chooser  *Chooser
	Faults   *FaultJudge

	ctx context.Context
}

func newJob(ctx context.Context, w *packageState, t *Target, machine *interp.Machine, built int) *Job {
	t.portability = unit.Portability{Unit: t.Unit, Signature: &t.Signature, Traits: t.summary.Traits, Wording: w.Prog.Wording(w.pkg)}
	executor := &Executor{
		Target: t, ctx: ctx, effects: t.summary, setAtStart: w.setAtStart, judged: map[string]judgement{},
		subject: &interp.Subject{Machine: machine, Func: t.call.Entry, Signature: &t.Signature},
		open: func() (*runner.Session, error) {
			binary, err := w.binary()
			if err != nil {
				return nil, err
			}
			session := binary.Session(built)
			session.Held = t.held
			return session, nil
		},
	}
	explorer := &Explorer{
		Target: t, ctx: ctx, executor: executor, search: t.search(), tests: w.testSyntax,
		result: &explore.Result{}, equivalent: map[border.Mutant]bool{},
	}
	faults := &FaultJudge{Target: t, ctx: ctx, executor: executor, explorer: explorer}
	explorer.symbolic = explore.Target{
		Machine: machine, Func: t.call.Entry, Signature: &t.Signature, Sites: w.pkg.Sites.Sites, Solver: w.Solver,
		Size: t.exploredSize(explorer.search.Size), Seeds: explorer.search.Seeds, Real: explorer.search.Real, Excuses: faults.excuses,
	}
	candidates := &pool{Target: t, ctx: ctx, executor: executor, explorer: explorer, faults: faults, best: map[requirement]*Row{}}
	chooser := &Chooser{Target: t, ctx: ctx, executor: executor, explorer: explorer, pool: candidates}
	return &Job{Target: t, Executor: executor, Explorer: explorer, Chooser: chooser, Faults: faults, ctx: ctx}
}

// Context ends when the job's time is up.
func (j *Job) Context() context.Context { return j.ctx }

// Err returns the job's first failure.
func (j *Job) Err() error { return j.Executor.err }

// Explore searches the function's paths, and along the borders of some smallest shifts, which
// rows are then to catch. It sets the status in the Entry.
func (j *Job) Explore(wanted []border.Mutant) {
	candidates := j.Chooser.pool
	candidates.wanted, candidates.mutants = wanted, slices.Clip(wanted)
	j.Explorer.explore(candidates.openMutants())
}

// BorderInputs returns inputs that lie on the borders of some sites, or take either side of them.
func (j *Job) BorderInputs(sites []*border.Site) [][]value.Value {
	j.Sites = sites
	j.Explore(ShiftsOf(sites))
	return j.Chooser.pool.fuzz(true)
}

// exploredSize is the explorer's share of a search's size. With a facility it can prove nothing, and
// spends most on libraries that the fuzzer gets through sooner.
func (t *Target) exploredSize(size int) int {
	if t.Signature.World != 0 {
		return 1
	}
	return size
}
