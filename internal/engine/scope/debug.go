package scope

import (
	"context"

	"github.com/fencepost-go/fencepost/internal/debuglog"
	"github.com/fencepost-go/fencepost/internal/math/solve"
	"github.com/fencepost-go/fencepost/internal/math/term"
)

// logQuery is the solver's Observer. It stands here because the solver imports nothing but terms.
func logQuery(ctx context.Context, constraints []*term.Term) func(solve.Status, int64) {
	end := debuglog.Phase(ctx, "solve")
	return func(status solve.Status, steps int64) {
		if end(); debuglog.Wants(ctx, debuglog.Queries) {
			debuglog.Printf(ctx, debuglog.Queries, "query: %v in %d steps: %s", status, steps, term.Brief(constraints))
		}
	}
}
