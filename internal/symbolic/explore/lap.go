package explore

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/input"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxLaps bounds the inputs that Laps offers.
const maxLaps = 24

// Laps offers inputs that leave the same remainder at a site as one of the starts does, from
// a dividend that is at least the divisor. It stops once take accepts one.
func (t Target) Laps(ctx context.Context, site border.ID, starts [][]value.Value, take func(args []value.Value) bool) error {
	e, offered := newExplorer(ctx, t), 0
	b := e.space.Terms
	for _, start := range starts {
		trace, from := e.run(start, interp.Call{Space: e.space}), e.space.Complete(e.space.Model(start))
		at := slices.IndexFunc(trace.Visits, func(v interp.Visit) bool { return v.Site == site })
		if at < 0 {
			continue
		}
		visit := trace.Visits[at]
		rest := b.Binary(term.Rem, visit.X, visit.Y)
		conds := []*term.Term{b.Binary(term.Le, visit.Y, visit.X), b.Eq(rest, b.Const(rest.Sort, term.Eval(rest, from)))}
		for _, d := range trace.Decisions[:visit.After] {
			conds = append(conds, d.Cond)
		}
		status, model := e.solveWithin(&tree{}, conds, from, true)
		if offered++; status == solve.Sat && take(input.Canonical(e.Signature.Params, e.space.Args(model))) || offered == maxLaps {
			break
		}
	}
	return e.solver.Close()
}
