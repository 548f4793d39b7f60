package explore

import (
	"context"
	"slices"

	"github.com/fencepost-go/fencepost/internal/inject/border"
	"github.com/fencepost-go/fencepost/internal/inject/value"
	"github.com/fencepost-go/fencepost/internal/math/term"
	"github.com/fencepost-go/fencepost/internal/source/instrument"
	"github.com/fencepost-go/fencepost/internal/symbolic/interp"
)

// maxInfecting bounds the inputs that Infect offers.
const maxInfecting = 24

// infections gives, for an operator that moves no border, the conditions under which one of
// its mutants changes a visit that is otherwise like the one at from. An operator need not be here.
var infections = map[border.Operator]func(b *term.Builder, by int32, visit interp.Visit, from term.Model) []*term.Term{
	instrument.DroppedRemainder: func(b *term.Builder, by int32, visit interp.Visit, from term.Model) []*term.Term {
		if by != instrument.ToDividend {
			return nil
		}
		// The same remainder, from a dividend that is at least the divisor.
		rest := b.Binary(term.Rem, visit.X, visit.Y)
		return []*term.Term{b.Binary(term.Le, visit.Y, visit.X), b.Eq(rest, b.Const(rest.Sort, term.Eval(rest, from)))}
	},
}

// Infect offers inputs that are like the starts, but which a mutant infects, if the solver
// can be asked for those. It stops once take accepts one.
func (t Target) Infect(ctx context.Context, m border.Mutant, starts [][]value.Value, take func(args []value.Value) bool) error {
	conditions := infections[m.Operator]
	if conditions == nil {
		return nil
	}
	s, offered := t.NewSession(ctx), 0
	for _, start := range starts {
		trace, from := s.run(start, interp.Call{Space: s.Space}), s.Space.Complete(s.Space.Model(start))
		at := slices.IndexFunc(trace.Visits, func(v interp.Visit) bool { return v.Site == m.Site })
		if at < 0 {
			continue
		}
		visit := trace.Visits[at]
		conds := conditions(s.Space.Terms, m.By, visit, from)
		if conds == nil {
			break
		}
		model, found := s.solveAfter(trace.Decisions[:visit.After], from, conds...)
		if offered++; found && take(s.row(model)) || offered == maxInfecting {
			break
		}
	}
	return s.Close()
}
