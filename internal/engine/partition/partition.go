// Package partition splits a function's inputs into paths, and plans the points that test them.
//
// [Find] lists the paths, those with the fewest rounds of any loop first. Every comparison
// of the user's splits a path, whether or not it feeds a branch, and so does a boolean
// result. A path's domain is a conjunction, so a disjunction in the source comes out as
// several convex paths.
//
// [Partition.Plan] gives each border its points. For a straight border, package strategy
// picks ideal points over the reals, and each is then moved to an input that Go's own
// arithmetic puts on the right side. Other borders are searched. Whatever the method, a
// point is kept only if evaluating the path's conditions confirms it.
//
// [Partition.Tabulate] turns a plan into the rows that people read, and [Partition.Picture]
// draws it over each pair of inputs. Where the paths part inside a library or the like, the
// rows are those of package way, and a survey looks for the ones that no listed path takes.
package partition

import (
	"cmp"
	"context"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
	"github.com/fencepost-go/fencepost/internal/symbolic/formula"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// Subject is a function to partition.
type Subject struct {
	explore.Target
	Object *types.Func
	// Body is the function itself, where the target is a harness that calls it.
	Body *ssa.Function
	// Native returns the outcome that the compiled code gives, which is Stopped if it may not run.
	Native func(args []value.Value) value.Outcome
}

// Partition is the paths of one function. It must be closed.
type Partition struct {
	Subject
	// Paths are in the order of the source.
	Paths []*Path
	// Rounds, unless 0, is the number beyond which paths through loops are left out.
	Rounds int
	// Tree says why they may be partial, or prove nothing.
	explore.Tree
	// Exhaustive says that the paths hold every input, and prove what no input does.
	Exhaustive bool
	// Sides holds the ways in which sites were decided.
	Sides map[border.Side]bool

	ctx     context.Context
	session explore.Session
	space   *input.Space
	printer *formula.Printer
	eval    term.Evaluator
	implied map[string]bool
	shells  map[[2]int][][]int
	// tried counts the candidates for points.
	tried int
	table *Table
	// absorbed has an input of each path that a folded one took in.
	absorbed []term.Model
	// err is the failure of a survey's solver.
	err error
}

// Path is a way through a function.
type Path struct {
	Domain      string
	Computation Computation
	Example     term.Model
	// Folded says that it stands for any number of rounds of a loop, barring overflow.
	Folded bool
	// OnlyNaN says that it needs a float that is not a number.
	OnlyNaN bool

	// steps are all its decisions, and bounds those that the others do not imply.
	steps, bounds []step
	rounds        int
	// trace is the run of the input in ran, which Example may since have left.
	trace *interp.Trace
	ran   term.Model
}

// step is a condition that holds on a path.
type step struct {
	cond *term.Term
	// site is set where it is a comparison of the user's, which visit and holds then describe.
	site  *border.Site
	visit interp.Visit
	holds bool
	// place identifies the instruction, to count rounds by.
	place interp.Edge
	// isCheck marks a check of the runtime, such as that of an index.
	isCheck bool
}

func conditions(steps []step) []*term.Term {
	conds := make([]*term.Term, len(steps))
	for i, s := range steps {
		conds[i] = s.cond
	}
	return conds
}

// Find lists a function's paths, through at most so many rounds of a loop that has no end in sight.
func Find(ctx context.Context, subject Subject, rounds int) *Partition {
	p := &Partition{Subject: subject, ctx: ctx, session: subject.NewSession(ctx), Sides: map[border.Side]bool{}, implied: map[string]bool{}, shells: map[[2]int][][]int{}}
	p.space, p.Body = p.session.Space, cmp.Or(p.Body, p.Func)
	p.printer = formula.NewPrinter(subject.Object, subject.Func, p.space)
	p.walk(rounds)
	p.joinFolded()
	for _, path := range p.Paths {
		p.simplify(path)
		path.Computation = p.describe(path)
	}
	slices.SortStableFunc(p.Paths, p.bySource)
	return p
}

// bySource puts first, where two paths part, the one on which the source's condition holds.
// At a loop's test that is the one that goes round again, so where loops are cut, rounds come first.
func (p *Partition) bySource(a, b *Path) int {
	trueFirst := func(x, y bool) int { return cmp.Compare(term.Truth(y), term.Truth(x)) }
	return cmp.Or(trueFirst(b.OnlyNaN, a.OnlyNaN), min(p.Rounds, 1)*(a.rounds-b.rounds),
		slices.CompareFunc(a.steps, b.steps, func(x, y step) int { return trueFirst(x.holds, y.holds) }))
}

// Close returns any failure of the solver.
func (p *Partition) Close() error { return cmp.Or(p.session.Close(), p.err) }

// Args returns the arguments that a point stands for.
func (p *Partition) Args(point term.Model) []value.Value {
	return input.Canonical(p.Signature.Params, p.space.Args(p.space.Complete(point)))
}

// Point is the inverse of Args.
func (p *Partition) Point(args []value.Value) term.Model { return p.space.Model(args) }

func (p *Partition) valueAt(t *term.Term, point term.Model) uint64 {
	p.eval.Reset(p.space.Complete(point))
	return p.eval.Eval(t)
}

func (p *Partition) satisfies(point term.Model, conds []*term.Term) bool {
	p.eval.Reset(p.space.Complete(point))
	return !slices.ContainsFunc(conds, func(cond *term.Term) bool { return p.eval.Eval(cond) == 0 })
}

// locate returns the path that an input takes, or nil if that is not listed.
func (p *Partition) locate(point term.Model) *Path {
	p.eval.Reset(p.space.Complete(point))
	for _, path := range p.Paths {
		if !slices.ContainsFunc(path.steps, func(s step) bool { return p.eval.Eval(s.cond) == 0 }) {
			return path
		}
	}
	return nil
}

// with returns a copy of a point with one variable set.
func (p *Partition) with(point term.Model, v *term.Term, bits uint64) term.Model {
	point = slices.Clone(p.space.Complete(point))
	point[v.Value] = bits
	return point
}

func (p *Partition) outcome(point term.Model) value.Outcome {
	return p.session.Run(point, interp.Call{}).Outcome
}
