package explore

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxLaps bounds the inputs that Laps offers.
const maxLaps = 24

// Laps offers inputs that leave the same remainder at a site as one of the starts does, from
// a dividend that is at least the divisor. It stops once take accepts one.
func (t Target) Laps(ctx context.Context, site border.ID, starts [][]value.Value, take func(args []value.Value) bool) error {
	s, offered := t.NewSession(ctx), 0
	b := s.Space.Terms
	for _, start := range starts {
		trace, from := s.run(start, interp.Call{Space: s.Space}), s.Space.Complete(s.Space.Model(start))
		at := slices.IndexFunc(trace.Visits, func(v interp.Visit) bool { return v.Site == site })
		if at < 0 {
			continue
		}
		visit := trace.Visits[at]
		rest := b.Binary(term.Rem, visit.X, visit.Y)
		model, found := s.solveAfter(trace.Decisions[:visit.After], from, b.Binary(term.Le, visit.Y, visit.X), b.Eq(rest, b.Const(rest.Sort, term.Eval(rest, from))))
		if offered++; found && take(s.row(model)) || offered == maxLaps {
			break
		}
	}
	return s.Close()
}
