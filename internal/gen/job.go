package gen

import (
	"context"
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/border"
	"github.com/fencepost-go/fencepost/internal/explore"
	"github.com/fencepost-go/fencepost/internal/hints"
	"github.com/fencepost-go/fencepost/internal/interp"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/search"
	"github.com/fencepost-go/fencepost/internal/value"
)

// job is the work on one function.
type job struct {
	*target
	shop     *workshop
	ctx      context.Context
	explorer explore.Target
	oracle   *oracle

	explored *explore.Result
	// equivalent holds the shifts that are proved to change nothing.
	equivalent map[border.Shift]bool
	// shifts are those that inputs are judged by.
	shifts []border.Shift
	// best holds the input that meets each need best so far.
	best map[need]*row
}

func newJob(ctx context.Context, w *workshop, t *target, machine *interp.Machine) *job {
	sites := w.pkg.Sites.Sites
	return &job{
		target: t, shop: w, ctx: ctx, equivalent: map[border.Shift]bool{}, best: map[need]*row{},
		explorer: explore.Target{Machine: machine, Func: t.ssa, Signature: &t.signature, Sites: sites, Solver: w.Solver},
		oracle: &oracle{
			ctx: ctx, summary: t.summary, sites: sites,
			subject: &interp.Subject{Machine: machine, Func: t.ssa, Signature: &t.signature},
		},
	}
}

// run settles the function's test. The index is its place in the native build.
func (j *job) run(index int) error {
	if err := j.explore(); err != nil {
		return err
	}
	binary, err := j.shop.binary()
	if err != nil {
		return err
	}
	j.oracle.session = binary.Session(index)
	defer j.oracle.session.Close()

	j.hunt()
	j.confirmFaults()
	old, holding := j.replayStored()
	if j.rows = old; holding || j.shop.Accept {
		j.choose()
		j.settled = true
	}
	j.report.Dropped = j.oracle.dropped
	j.conclude()
	return j.oracle.err
}

func (j *job) explore() (err error) {
	for _, helper := range j.helpers() {
		for _, shift := range explore.Clamps(j.shop.pkg.Sites, j.shop.prog.SSA.FuncValue(helper.Object)) {
			j.equivalent[shift] = true
		}
	}
	for _, site := range j.sites {
		j.shifts = append(j.shifts, site.Shifts...)
	}
	if j.explored, err = j.explorer.Explore(j.ctx, j.openShifts()); err != nil {
		return err
	}
	for shift := range j.explored.Equivalent {
		j.equivalent[shift] = j.equivalent[shift] || j.provable(j.site(shift.Site))
	}
	return nil
}

func (j *job) site(id border.ID) *border.Site { return &j.explorer.Sites[id] }

// openShifts returns the smallest shifts that a better input could still catch.
func (j *job) openShifts() []border.Shift {
	var open []border.Shift
	for _, site := range j.sites {
		for _, shift := range site.Shifts {
			if n := catching(shift); !j.equivalent[shift] && (j.best[n] == nil || j.best[n].ranks[n] > rankOf(value.ByText)) {
				open = append(open, shift)
			}
		}
	}
	return open
}

// hunt gathers inputs: the explorer's, then those that a search by trial finds for
// what is still open, and last the nearest points beside the borders that need them.
func (j *job) hunt() {
	j.offer(j.explored.Inputs)
	request := search.HuntRequest{Shifts: j.openShifts(), Hints: j.hints(), Effort: j.shop.Solver.Effort}
	for _, site := range j.sites {
		for _, holds := range []bool{false, true} {
			if n := taking(site.ID, holds); site.Func == j.Name && j.best[n] == nil && j.explored.Partial != "" {
				request.Sides = append(request.Sides, border.Side{Site: site.ID, Holds: holds})
			}
		}
	}
	seeds := j.explored.Inputs
	if len(request.Shifts)+len(request.Sides) > 0 || len(j.best) == 0 {
		request.Seeds = seeds
		found := j.oracle.hunt(request)
		j.offer(found)
		seeds = append(slices.Clip(seeds), found...)
	}
	if wider := j.widerShifts(); len(wider) > 0 {
		j.shifts = append(j.shifts, wider...)
		j.offer(j.oracle.hunt(search.HuntRequest{Shifts: wider, Seeds: seeds, Effort: request.Effort, Slowdown: 8}))
	}
}

// widerShifts returns the shifts that find the nearest point on each side of a
// border where no smallest shift does.
func (j *job) widerShifts() []border.Shift {
	var wider []border.Shift
	for _, site := range j.sites {
		reached := j.explored.Reached[site.ID] || j.best[taking(site.ID, true)] != nil || j.best[taking(site.ID, false)] != nil
		for _, direction := range []int32{-1, 1} {
			if reached && !site.Routine && j.best[catching(border.Shift{Site: site.ID, By: direction})] == nil {
				wider = append(wider, site.Wider(direction)...)
			}
		}
	}
	return wider
}

// offer keeps the inputs that meet some need better than any before.
func (j *job) offer(inputs [][]value.Value) {
	for _, args := range inputs {
		r := j.newRow(j.oracle.judge(args, j.shifts))
		var improved []need
		for n := range r.ranks {
			if r.beats(j.best[n], n) {
				improved = append(improved, n)
			}
		}
		if len(improved) > 0 && j.oracle.trusts(&r.Verdict) {
			for _, n := range improved {
				j.best[n] = r
			}
		}
	}
}

func (j *job) hints() search.Hints {
	var files []*ast.File
	for _, file := range j.shop.pkg.Files {
		files = append(files, file.Syntax)
	}
	var decls []*ast.FuncDecl
	for _, helper := range j.helpers() {
		decls = append(decls, helper.Decl)
	}
	return hints.Collect(files, j.shop.pkg.Info, decls, j.shop.testSyntax)
}

// conclude fills in the status and the borders.
func (j *job) conclude() {
	reason := j.explored.Partial
	switch {
	case len(j.rows) == 0 && len(j.report.Findings) == 0 && j.settled && reason != "":
		j.report.Status, j.report.Reason = report.Skipped, reason
		return
	case len(j.rows) == 0 && len(j.report.Findings) == 0 && j.settled:
		j.report.Status, j.report.Reason = report.Skipped, "has no outcome that a row can assert"
		return
	case reason != "":
		j.report.Status, j.report.Reason = report.Partial, reason
	default:
		j.report.Status = report.Complete
	}
	j.report.Rows += len(j.rows)
	for _, site := range j.sites {
		if b := j.describe(site); site.IsBorder() && (site.Func == j.Name || j.reaches(site)) {
			j.report.Details = append(j.report.Details, b)
			j.report.Borders.Count(b.Verdict)
		}
	}
}
