package pin

import (
	"context"
	"go/ast"
	"slices"

	"github.com/fencepost-go/fencepost/internal/engine/partition"
	"github.com/fencepost-go/fencepost/internal/engine/unit"
	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/fuzz"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/reason"
	"github.com/fencepost-go/fencepost/internal/report"
	"github.com/fencepost-go/fencepost/internal/source/seeds"
	"github.com/fencepost-go/fencepost/internal/symbolic/explore"
)

// Explorer walks the paths of one function, and holds what that proves.
type Explorer struct {
	*Target
	ctx      context.Context
	executor *Executor
	symbolic explore.Target
	search   unit.Search
	// tests are the user's own, whose literals are hints.
	tests []*ast.File

	result *explore.Result
	// equivalent holds the shifts that are proved to change nothing.
	equivalent map[border.Mutant]bool
}

// explore searches the paths, and along the borders of those shifts that are not equivalent by
// their form. It sets the status in the Entry.
func (x *Explorer) explore(shifts []border.Mutant) {
	for _, helper := range x.helpers() {
		for _, shift := range EquivalentByForm(x.scope, x.pkg, helper) {
			x.equivalent[shift] = true
		}
	}
	result, err := x.symbolic.Explore(x.ctx, slices.DeleteFunc(shifts, x.Equivalent))
	if x.executor.fail(err); err != nil {
		return
	}
	x.result, x.Entry.Status = result, report.Complete
	x.executor.learn(result)
	if why := x.Unit.WhyUnproved(&x.Signature); why != reason.None && (!result.NeverEnds || x.Signature.World != 0) {
		x.Entry.Stop(report.Partial, why)
	} else if result.Partial != reason.None {
		x.Entry.Stop(report.Partial, result.Partial)
	}
	x.executor.reportEffect()
	for shift := range result.Equivalent {
		x.equivalent[shift] = x.equivalent[shift] || x.provable(x.site(shift.Site))
	}
}

// Symbolic returns the means to interpret the function.
func (x *Explorer) Symbolic() explore.Target { return x.symbolic }

// seeds returns the inputs that the fuzzer starts from.
func (x *Explorer) seeds() [][]value.Value {
	return slices.Concat(x.result.Inputs, x.result.Unfinished, x.search.Seeds, x.search.Real, x.tested)
}

// Hints returns the constants that a search should try first.
func (x *Explorer) Hints() fuzz.Hints {
	var files []*ast.File
	for _, file := range x.pkg.Files {
		files = append(files, file.Syntax)
	}
	var decls []*ast.FuncDecl
	for _, helper := range x.helpers() {
		decls = append(decls, helper.Decl)
	}
	hints := seeds.Collect(files, x.pkg.Info, decls, x.tests)
	hints.Strings = x.zoneHints(hints.Strings)
	return hints
}

// Leads returns what the searches so far have to offer one for the rows of a table.
func (x *Explorer) Leads() partition.Leads {
	return partition.Leads{Inputs: slices.Concat(x.seeds(), x.result.Routes), Hints: x.Hints()}
}

// DefaultRounds is how many rounds of a loop a partition follows, unless asked for others.
const DefaultRounds = 3

// Partition hands the function's paths to use.
func (x *Explorer) Partition(rounds int, use func(*partition.Partition)) {
	p := partition.Find(x.ctx, partition.Subject{Target: x.symbolic, Object: x.Object, Body: x.call.Body, Native: x.executor.outcome}, rounds)
	use(p)
	x.executor.fail(p.Close(), x.ctx.Err())
}
